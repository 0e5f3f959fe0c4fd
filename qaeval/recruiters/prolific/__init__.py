"""Recruiting on Prolific, through its API or by hand."""
