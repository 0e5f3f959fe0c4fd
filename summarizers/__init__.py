"""Document in, summary out. Works as a plain library, without Django."""

from summarizers.types import Document, Settings, SummarizerError, Summary

__all__ = ["Document", "Settings", "SummarizerError", "Summary"]
