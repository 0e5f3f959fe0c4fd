"""Files into a study, and whole studies in and out."""
