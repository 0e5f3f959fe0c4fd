"""Document in, summary out. Works as a plain library, without Django."""

from summarizers.registry import Summarizer
from summarizers.settings import Settings
from summarizers.types import Document, SummarizerError, Summary

__all__ = ["Document", "Settings", "Summarizer", "SummarizerError", "Summary"]
