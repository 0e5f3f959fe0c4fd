"""The processes behind `qaeval serve`: starting them, stopping them, and waiting on their work."""
