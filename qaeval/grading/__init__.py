"""Answer in, suggested mark out. No Django."""
