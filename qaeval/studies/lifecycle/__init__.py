"""Setting up, checking, launching, closing and cloning a study."""
