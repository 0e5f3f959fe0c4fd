"""A pass over a workbook's XML for what calamine doesn't tell.

calamine drops number formats and errors. It also fills the whole rectangle around a sheet's cells and copies a shared
text into each cell that uses it, so a tiny file could take all memory. openpyxl can't do both jobs: it fails on Strict
workbooks, and shows merged cells only by making an object for each, without limit.
"""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from xml.parsers import expat
from zipfile import ZipFile

from qaeval.errors import FileError
from qaeval.formats import limits
from qaeval.formats.files.streams import File

NO_VALUE = "formula"
# The formats that a workbook uses by number alone, as far as they change what a cell means.
_BUILT_IN = {
    **dict.fromkeys((5, 6, 7, 8), "$0"),
    **dict.fromkeys((9, 10), "0%"),
    **dict.fromkeys((12, 13), "# ?/?"),
    **{14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 22: "yyyy-mm-dd h:mm"},
}
Attributes = dict[str, str]


@dataclass
class Sheet:
    """Cells go by row and column, from 0."""

    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    """Of the numbers and dates that have one."""
    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    """Such as #NAME?, or NO_VALUE for a formula that was never calculated."""


class Survey:
    """Raises KeyError, IndexError, ValueError or ExpatError for a damaged workbook."""

    def __init__(self, file: File, archive: ZipFile) -> None:
        self.file, self.archive = file, archive
        self.parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        links = self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        targets = {link["Id"]: posixpath.join("/xl", link["Target"]).lstrip("/") for link in links}
        self.paths = {
            sheet["name"]: targets[value]
            for sheet in self._elements("xl/workbook.xml", "sheet")
            for name, value in sheet.items()
            if name.endswith(":id")
        }
        self.formats, self.lengths = self._formats(), self._text_lengths()
        self.size = 0

    def sheet(self, name: str) -> Sheet:
        found = Sheet()
        row = column = -1
        height = width = 0
        kind, number_format, formula = "", "", False
        chunks: list[str] = []

        def start(tag: str, attributes: Attributes) -> None:
            nonlocal row, column, kind, number_format, formula
            if tag == "c":
                row, column = _position(attributes["r"]) if "r" in attributes else (row, column + 1)
                kind, formula = attributes.get("t", "n"), False
                number_format = self.formats.get(attributes.get("s", "0"), "")
            elif tag == "row":
                row, column = int(attributes.get("r", row + 2)) - 1, -1
            formula |= tag == "f"
            chunks.clear()

        def end(tag: str) -> None:
            nonlocal height, width, formula
            if tag == "is" or (tag == "v" and (chunks or kind == "str")):
                height, width, formula = max(height, row + 1), max(width, column + 1), False
                if height * width > limits.MOST_CELLS:
                    cause = f"the sheet spans over {limits.MOST_CELLS:,} cells, which is the limit. Remove stray cells."
                    raise FileError(self.file.name, cause, row + 1)
                if kind == "s":
                    self.size += self.lengths[int("".join(chunks))]
                    self.file.allowance.check_size(self.size)
                elif kind == "e":
                    found.errors[row, column] = "".join(chunks)
                elif number_format and kind in ("n", "d"):
                    found.formats[row, column] = number_format
            elif tag == "c" and formula:
                found.errors[row, column] = NO_VALUE

        self._parse(self.paths[name], start, end, chunks.append)
        return found

    def _formats(self) -> dict[str, str]:
        """The number format of each style."""
        codes = {str(number): code for number, code in _BUILT_IN.items()}
        styles: list[str] = []

        def start(tag: str, attributes: Attributes) -> None:
            if tag == "numFmt":
                codes.setdefault(attributes["numFmtId"], attributes["formatCode"])
            elif tag == "cellXfs":
                styles.clear()
            elif tag == "xf":
                styles.append(attributes.get("numFmtId", ""))

        self._parse("xl/styles.xml", start)
        return {str(index): codes.get(number, "") for index, number in enumerate(styles)}

    def _text_lengths(self) -> list[int]:
        lengths = [0]

        def start(tag: str, attributes: Attributes) -> None:
            if tag == "si":
                lengths.append(0)
            if max(len(lengths), int(attributes.get("uniqueCount", 0))) > limits.MOST_CELLS:
                raise ValueError("too many texts")

        def text(chunk: str) -> None:
            lengths[-1] += len(chunk)

        self._parse("xl/sharedStrings.xml", start, text=text)
        return lengths[1:]

    def _elements(self, part: str, name: str) -> list[Attributes]:
        found: list[Attributes] = []
        self._parse(part, lambda tag, attributes: found.append(attributes) if tag == name else None)
        return found

    def _parse(
        self,
        part: str,
        start: Callable[[str, Attributes], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
        parser.EndElementHandler = (lambda tag: end(tag.rpartition(":")[2])) if end else None
        parser.CharacterDataHandler = text
        if part.lower() in self.parts or end:  # A workbook may lack styles and texts, but not its sheets.
            with self.archive.open(self.parts[part.lower()]) as stream:
                while block := stream.read(limits.MB):
                    parser.Parse(block)
                parser.Parse(b"", True)


def _refuse_doctype(*_: object) -> None:
    raise ValueError("its XML declares a document type")


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]) - 1, _column(letters)


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError("a cell has no place")
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1
