"""A study's numbers, and what must be said beside them."""
