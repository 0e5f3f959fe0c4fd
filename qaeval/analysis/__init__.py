"""Data frame in, scores and intervals out. No Django."""
