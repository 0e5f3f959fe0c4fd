"""The routes that fill a draft."""
