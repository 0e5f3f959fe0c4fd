"""The studies that come with qaeval."""
