"""Summarizers that may see the gold summary. Works as a plain library, without Django."""

__all__ = ["bow", "compressive", "extractive", "gold", "registry"]
