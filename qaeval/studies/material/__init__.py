"""What launching freezes: documents, questions, systems and their summaries."""
