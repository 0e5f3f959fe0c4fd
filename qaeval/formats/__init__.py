"""Reading and writing users' files. No Django."""
