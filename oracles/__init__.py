"""Summarizers that may see the gold summary. Works as a plain library, without Django."""
