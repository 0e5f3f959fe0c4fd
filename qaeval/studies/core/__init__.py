"""Finding, locking and logging a study; who may reach it; and its background jobs."""
