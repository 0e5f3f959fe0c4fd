"""Writing CSV."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from qaeval.formats.cells import escape


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]


class _Echo:
    def write(self, line: str) -> str:
        return line


def csv_lines(table: Table) -> Iterator[str]:
    """The table, one record at a time."""
    # The writer quotes a cell only for the line-end characters that it is told of, so tell it of both.
    writer = csv.writer(_Echo(), lineterminator="\r\n")
    yield writer.writerow(table.columns)[:-2] + "\n"
    for row in table.rows:
        yield writer.writerow(map(_cell, row))[:-2] + "\n"


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float():
            return "" if math.isnan(value) else f"{value:.12g}"
        case int():
            return str(value)
        case datetime():
            return value.isoformat(timespec="seconds")
        case _:
            return escape(str(value))
