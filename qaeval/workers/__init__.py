"""The pages that workers see, whichever recruiter sent them."""
