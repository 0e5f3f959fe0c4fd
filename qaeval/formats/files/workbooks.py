"""Excel workbooks. The table is on the sheet whose header fits."""

from collections.abc import Iterator
from contextlib import contextmanager
from xml.parsers.expat import ExpatError
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from qaeval.errors import FileError
from qaeval.formats import limits
from qaeval.formats.files import grids, sheet_cells
from qaeval.formats.files.sheet_survey import Sheet, Survey
from qaeval.formats.files.streams import File
from qaeval.formats.rows import Layout, Row, plain_name
from qaeval.phrases import count, listing, quoted

_TIMES = ("submitted_at", "SubmitTime", "started at", "completed at")
"""The fields in which a date is expected."""


def rows(file: File, archive: ZipFile, layout: Layout) -> Iterator[Row]:
    if not (chosen := _choose(file, archive, layout)):
        return
    header, grid = chosen
    dated = []
    for row in grids.rows(file, grid, header, layout):
        for name, value in row.values.items():
            if isinstance(value, sheet_cells.Lost) and name not in _TIMES:
                raise row.place.error(f'"{name}" {value.cause}')
            if isinstance(value, sheet_cells.Dated) and name not in _TIMES:
                dated.append(f"{value} in {row.place}")
        yield row
    if dated:
        layout.warnings.append(
            f"The workbook holds {count(len(dated), 'date')} in place of text, read as {listing(dated, 3)}. "
            "To keep your own spelling, format the column as Text and type it again."
        )


def _choose(file: File, archive: ZipFile, layout: Layout) -> tuple[grids.Header, list[list[str]]] | None:
    """Where several sheets fit, it is the one that is named after the kind of file."""
    best: tuple[grids.Header, list[list[str]]] | None = None
    fitting = []
    for name, grid in _sheets(file, archive, layout.kind):
        if (header := grids.find_header(grid, layout.columns)) is None:
            continue
        if not header.missing:
            if plain_name(name) == layout.kind:
                return header, grid
            fitting += [name] if any("".join(cells).strip() for cells in grid[header.number :]) else []
        if best is None or header[:2] < best[0][:2] or fitting == [name]:
            best = header, grid
    if len(fitting) > 1:
        advice = f'Name the right one "{layout.kind}".' if layout.kind else "Save the right one by itself."
        raise FileError(file.name, f"several sheets have these columns: {listing(map(quoted, fitting))}. {advice}")
    return best


def _sheets(file: File, archive: ZipFile, first: str) -> Iterator[tuple[str, list[list[str]]]]:
    with _refusing_damage(file):
        survey = Survey(file, archive)
        file.stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(file.stream)
        for about in sorted(workbook.sheets_metadata, key=lambda about: plain_name(about.name) != first):
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                surveyed = survey.sheet(about.name)  # First, since it refuses a sheet that is too large.
                yield about.name, _grid(workbook.get_sheet_by_name(about.name), surveyed)


def _grid(sheet: CalamineSheet, surveyed: Sheet) -> list[list[str]]:
    grid = [
        [
            value if isinstance(value, str) else sheet_cells.as_typed(value, surveyed.formats.get((row, column), ""))
            for column, value in enumerate(values)
        ]
        for row, values in enumerate(sheet.to_python(skip_empty_area=False))
    ]
    for (row, column), error in surveyed.errors.items():
        if row < len(grid) and column < len(grid[row]):
            grid[row][column] = sheet_cells.error_text(error)
    filled = 0
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for cells in grid[top + 1 : bottom + 1]:  # Such as one id beside all of a document's questions.
            cells[column : column + 1] = grid[top][column : column + 1]
            if (filled := filled + 1) > limits.MOST_CELLS:
                raise ValueError("its merged cells overlap")
    return grid


@contextmanager
def _refusing_damage(file: File) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in calamine's Rust is a BaseException, of a class that can't be imported.
        known = isinstance(error, CalamineError | ExpatError | LookupError | ValueError | OverflowError)
        if known or type(error).__name__ == "PanicException":
            raise FileError(file.name, f"the workbook is damaged ({error}).") from error
        raise
