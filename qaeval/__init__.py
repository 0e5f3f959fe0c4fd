"""Question-answering studies that show which system's summaries inform a reader."""

from qaeval import compat

__version__ = "0.2.0"

compat.install()
