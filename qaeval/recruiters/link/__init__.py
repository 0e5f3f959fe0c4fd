"""An open URL, with optional per-person ids."""
