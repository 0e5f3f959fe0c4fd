"""The pages that launch a study, follow its crowd and pay it."""
