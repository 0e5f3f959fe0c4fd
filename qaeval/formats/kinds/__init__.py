"""From rows to checked records, for each kind of file that users bring."""
