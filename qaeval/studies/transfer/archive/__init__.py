"""A whole study in one zip file. docs/results.md describes the format."""

from qaeval.studies.transfer.archive.packing import packed
from qaeval.studies.transfer.archive.unpacking import unpack

__all__ = ["packed", "unpack"]
