"""Writing tables as CSV, Markdown and LaTeX."""
