"""Ways of getting workers to a study. Each has a folder, and all share `base.Recruiter`."""
