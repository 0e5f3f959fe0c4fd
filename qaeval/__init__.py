"""Question-answering studies that show which system's summaries inform a reader."""

__version__ = "0.2.0"
