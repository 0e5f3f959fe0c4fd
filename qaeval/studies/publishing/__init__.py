"""Tables, plots, the methods paragraph and the report."""
