"""Work on whole files of documents, outside any study. No Django."""
