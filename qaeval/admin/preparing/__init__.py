"""The pages that fill a draft."""
