"""CSV and TSV, in whichever dialect the header shows."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from typing import IO, Any

from qaeval.errors import FileError
from qaeval.formats import limits
from qaeval.formats.files import grids, streams
from qaeval.formats.files.grids import Header
from qaeval.formats.files.streams import File
from qaeval.formats.rows import Columns, Layout, Row

csv.field_size_limit(limits.LONGEST_ROW)


def find_header(start: str, columns: Columns) -> tuple[Header, str] | None:
    """The header and the delimiter, from the start of a file."""
    found = [
        (header, delimiter)
        for delimiter in ",;\t|"
        if (header := grids.find_header(csv.reader(io.StringIO(start, newline=""), delimiter=delimiter), columns))
    ]
    return min(found, key=lambda pair: pair[0][:-1], default=None)


def rows(file: File, text: IO[str], header: Header, delimiter: str, layout: Layout) -> Iterator[Row]:
    dialect: dict[str, Any] = {"delimiter": delimiter, "strict": True}
    if len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:]):
        dialect["skipinitialspace"] = True
        header = header._replace(cells=[cell.lstrip(" ") for cell in header.cells])
    if delimiter == "\t" and _never_quotes(file, text, header):
        dialect["quoting"] = csv.QUOTE_NONE
    return grids.rows(file, _cells(file.name, text, dialect), header, layout, delimiter)


def _cells(name: str, text: IO[str], dialect: dict[str, Any]) -> Iterator[list[str]]:
    number = 1
    try:
        for cells in csv.reader(streams.lines(name, text), **dialect):
            yield cells
            number += 1
    except csv.Error as error:
        cause = f'a quotation mark is out of place ({error}). Inside a quoted cell, write it as "".'
        raise FileError(name, cause, number) from error


def _never_quotes(file: File, text: IO[str], header: Header) -> bool:
    """Scripts join cells with tabs and leave quotation marks as they are. Then every line has the header's tabs."""
    for number, line in enumerate(streams.lines(file.name, text), 1):
        if number > header.number and line.strip() and line.count("\t") != len(header.cells) - 1:
            return False
        file.allowance.check_rows(number - header.number)
    try:
        deque(csv.reader(streams.lines(file.name, text), delimiter="\t", strict=True), maxlen=0)
    except csv.Error:
        return True
    return False
