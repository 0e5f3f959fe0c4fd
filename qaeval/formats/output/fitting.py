"""Dividing a table into floats that each fit a paper's column or page.

Widths are in ems of \\footnotesize, and heights in its lines. The limits are the least that LaTeX's `article` leaves at
10, 11 and 12 pt, in one column or two, and that two columns of 7.7 cm leave at 11 pt.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from qaeval.formats.output import wrapping

COLUMN, PAGE = 22.9, 38.9
_HEIGHT = 41
"""What the caption and the rules leave."""
_SIGNATURE_LINE = 0.87
_TALLEST_ROW = 12
_LOOSE, _TIGHT = 1.0, 0.5
"""Between columns."""

Row = Sequence[str]


@dataclass(frozen=True)
class Column:
    heading: tuple[str, str]
    """Its two lines, of which the first may be empty."""
    cells: Sequence[str]
    is_text: bool
    has_stars: bool
    """Then every number leaves room for a star, so that digits stay under each other."""
    natural: float
    """Its width if nothing wraps."""
    room: float
    """The width that it gets."""

    @property
    def wraps(self) -> bool:
        return self.room < self.natural


@dataclass(frozen=True)
class Part:
    """One float. It has no columns if it only holds notes."""

    width: float
    notes: str
    columns: Sequence[Column] = ()
    gap: float = _LOOSE
    rows: Sequence[Row] = ()


def column(heading: str, cells: Sequence[str], is_text: bool) -> Column:
    """At the narrowest that still reads well. Numbers never wrap, and a longer text keeps more room."""
    has_stars = not is_text and any(cell.endswith("*") for cell in cells)
    widest = max(
        (wrapping.roman(cell.removesuffix("*") + "*" if has_stars else cell) for cell in set(cells)), default=0
    )
    stacked = _stacked(heading, widest)
    natural = max(widest, *map(wrapping.roman, stacked))
    return Column(stacked, cells, is_text, has_stars, natural, min(natural, max(7, 2 * math.sqrt(natural)), 12))


def fit(columns: Sequence[Column], width: float) -> bool:
    return _spare(columns, width, _TIGHT) >= 0


def parts(columns: Sequence[Column], notes: str, signature: str) -> list[Part]:
    """In one column of the paper, unless the whole page's width takes fewer floats."""
    wide = _parts(_panels(columns), PAGE, notes, signature)
    if fit(columns, COLUMN) and len(narrow := _parts([columns], COLUMN, notes, signature)) <= len(wide):
        return narrow
    return wide


def _stacked(heading: str, widest_cell: float) -> tuple[str, str]:
    def width(halves: tuple[str, str]) -> float:
        return max(widest_cell, *map(wrapping.roman, halves))

    cuts = ((heading[: at.end()].rstrip(), heading[at.end() :]) for at in re.finditer(r"[ /_-](?=\S)", heading))
    whole = ("", heading)
    best = min(cuts, key=width, default=whole)
    return best if width(best) < width(whole) - 1 else whole


def _spare(columns: Sequence[Column], width: float, gap: float) -> float:
    return width - sum(each.room for each in columns) - gap * (len(columns) - 1)


def _panels(columns: Sequence[Column]) -> list[Sequence[Column]]:
    """As few sets of columns as fit the page. Each repeats those that name the rows."""
    naming = sum(each.is_text for each in columns[:2])
    rest = columns[naming:]
    for number in range(1, len(rest) + 1):
        size = math.ceil(len(rest) / number)
        panels: list[Sequence[Column]] = [
            [*columns[:naming], *rest[at : at + size]] for at in range(0, len(rest), size)
        ]
        if all(fit(panel, PAGE) for panel in panels):
            return panels
    return [columns]


def _widened(columns: Sequence[Column], width: float) -> tuple[list[Column], float]:
    """Shares out the spare width, first to the columns that need least to stop wrapping. Gives the gap too."""
    lacking = [each.natural - each.room for each in columns]
    spare = _spare(columns, width, _TIGHT)
    for_gaps = max(spare - sum(lacking), spare / 3)
    gap = min(_LOOSE, _TIGHT + math.floor(10 * for_gaps / len(columns)) / 10)
    spare, widened = _spare(columns, width, gap), list(columns)
    for done, place in enumerate(sorted(range(len(columns)), key=lacking.__getitem__)):
        each = columns[place]
        widened[place] = replace(each, room=min(each.natural, each.room + spare / (len(columns) - done)))
        spare -= widened[place].room - each.room
    return widened, gap


def _parts(panels: Sequence[Sequence[Column]], width: float, notes: str, signature: str) -> list[Part]:
    """Every part has the notes, unless they would leave it too few rows. Then they get parts of their own."""
    height = _HEIGHT - _SIGNATURE_LINE * len(wrapping.lines(signature, width, wrapping.typewriter))
    note_lines = wrapping.lines(notes, width)
    laid = [(columns, gap, list(_rows(columns))) for columns, gap in (_widened(panel, width) for panel in panels)]
    needed = max(_heading_lines(columns) + sum(lines for _, lines in rows) for columns, _, rows in laid)
    apart = height - len(note_lines) < min(needed, _TALLEST_ROW + 4)
    under, lines_under = ("The notes are in the last parts.", 1) if apart else (notes, len(note_lines))
    found = [
        Part(width, under, columns, gap, page)
        for columns, gap, rows in laid
        for page in _pages(rows, height - lines_under - _heading_lines(columns))
    ]
    if apart:
        found += [Part(width, text) for text in _joined(note_lines, max(int(height), _TALLEST_ROW))]
    return found


def _heading_lines(columns: Sequence[Column]) -> int:
    return 1 + any(each.heading[0] for each in columns)


def _rows(columns: Sequence[Column]) -> Iterator[tuple[Row, int]]:
    """Each with its height. A very tall one goes on in the next, so that a page can end there."""

    def wrapped(row: Row) -> list[list[str]]:
        return [wrapping.lines(c, each.room) if each.wraps else [c] for c, each in zip(row, columns, strict=True)]

    for row in zip(*(each.cells for each in columns), strict=True):
        cells = wrapped(row)
        if (height := max(map(len, cells))) <= _TALLEST_ROW:
            yield row, height
        else:
            for cut in zip_longest(*(_joined(lines, _TALLEST_ROW) for lines in cells), fillvalue=""):
                yield cut, max(map(len, wrapped(cut)))


def _joined(lines: Sequence[str], most: int) -> list[str]:
    return ["".join(lines[at : at + most]).rstrip() for at in range(0, len(lines), most)]


def _pages(rows: Sequence[tuple[Row, int]], height: float) -> list[list[Row]]:
    pages: list[list[Row]] = [[]]
    used = 0
    for row, lines in rows:
        if pages[-1] and used + lines > height:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages
