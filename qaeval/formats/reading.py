"""Turning a file into rows: CSV, TSV, JSON, JSON Lines, parquet, or a folder of .story files."""

import csv
import gzip
import io
import json
import lzma
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from qaeval.errors import FileError
from qaeval.formats.cells import unescape
from qaeval.formats.rows import Columns, Place, Row

csv.field_size_limit(2**31 - 1)
_ROWS_ABOVE_HEADER = 20
_FORMATS = "CSV, TSV, JSON, JSON Lines or parquet"


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


Source = Path | Upload


def read_rows(source: Source, columns: Columns) -> Iterator[Row]:
    """Every row that isn't empty, with values under our own column names."""
    rows = _story_rows(source, columns) if isinstance(source, Path) and source.is_dir() else _file_rows(source, columns)
    empty = True
    for row in rows:
        empty = False
        yield row
    if empty:
        raise FileError(source.name, "there are no rows to load.")


def _file_rows(source: Source, columns: Columns) -> Iterator[Row]:
    name, content = source.name, _content(source)
    if content.startswith(b"PAR1") or name.lower().endswith(".parquet"):
        return _parquet_rows(name, content, columns)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise FileError(name, f"this is a workbook, archive or PDF. Save the table as {_FORMATS}.")
    text = _decode(content)
    if name.lower().endswith(".story"):
        return _object_rows(name, [(None, _story(name, text))], columns)
    named_csv = ".csv" in name.lower() or ".tsv" in name.lower()
    if not named_csv and (".json" in name.lower() or text.lstrip().startswith(("{", "["))):
        return _object_rows(name, _json_values(name, text), columns)
    return _csv_rows(name, text, columns)


def _content(source: Source) -> bytes:
    try:
        content = source.read_bytes() if isinstance(source, Path) else source.content
    except OSError as error:
        raise FileError(str(source), f"{error.strerror}.") from error
    try:
        if content.startswith(b"\x1f\x8b"):
            return gzip.decompress(content)
        if content.startswith(b"\xfd7zXZ"):
            return lzma.decompress(content)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise FileError(source.name, f"the compressed file is damaged ({error}).") from error
    return content


def _decode(content: bytes) -> str:
    return (content and UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup) or ""


def _csv_rows(name: str, text: str, columns: Columns) -> Iterator[Row]:
    if not text.strip():
        return
    delimiter, header_row = _find_header(text, columns)
    header: list[str] = []
    number = 0
    try:
        records = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        for number, cells in enumerate(records, 1):
            if number == header_row:
                header, names = cells, columns.require(cells, name, number)
                while not header[-1].strip():
                    header.pop()
            elif header and any(cell.strip() for cell in cells):
                if any(cell.strip() for cell in cells[len(header) :]):
                    cause = f"{len(cells)} cells under {len(header)} columns. Quote text that holds {delimiter!r}."
                    raise FileError(name, cause, number)
                by_name = dict(zip(header, map(unescape, cells), strict=False))
                if short := [ours for ours in columns.required if names[ours] not in by_name]:
                    raise FileError(name, f'the row ends before the column "{short[0]}".', number)
                yield Row(Place(name, number), {ours: by_name.get(theirs) for ours, theirs in names.items()})
    except csv.Error as error:
        cause = f'a quotation mark is out of place ({error}). Inside a quoted cell, write it as "".'
        raise FileError(name, cause, number + 1) from error


def _find_header(text: str, columns: Columns) -> tuple[str, int]:
    """The delimiter and row that show most of the required columns. Rows above it are titles."""
    candidates: list[tuple[int, bool, int, int, str]] = []
    for delimiter in ",;\t":
        records = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        for number, cells in enumerate(islice(records, _ROWS_ABOVE_HEADER + 1), 1):
            if any(cell.strip() for cell in cells) or not candidates:
                candidates.append((len(columns.missing(cells)), not any(cells), number, -len(cells), delimiter))
    _, _, number, _, delimiter = min(candidates)
    return delimiter, number


def _json_values(name: str, text: str) -> Iterator[tuple[int | None, Any]]:
    """The items of a JSON list, or one value a line. Numbers stay as they were typed."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
    whole_file = text.lstrip().startswith("[")
    if not whole_file:
        with suppress(ValueError, RecursionError):
            yield 1, decoder.decode(text)
            return
    for number, line in enumerate([text] if whole_file else io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            value = decoder.decode(line)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg}: column {error.colno})."
            raise FileError(name, cause, error.lineno if whole_file else number) from error
        except RecursionError as error:
            raise FileError(name, "the JSON is nested too deeply.", number) from error
        yield from enumerate(value, 1) if whole_file else [(number, value)]


def _object_rows(name: str, values: Iterable[tuple[int | None, Any]], columns: Columns) -> Iterator[Row]:
    matched: dict[tuple[str, ...], dict[str, str]] = {}
    for number, value in values:
        if not isinstance(value, dict):
            raise FileError(name, f"expected an object with the keys {', '.join(columns.required)}.", number)
        if (keys := tuple(value)) not in matched:
            matched[keys] = columns.require(list(keys), name, number)
        yield Row(Place(name, number), {ours: value[theirs] for ours, theirs in matched[keys].items()})


def _parquet_rows(name: str, content: bytes, columns: Columns) -> Iterator[Row]:
    import pyarrow.parquet  # Slow to import, and most commands never need it.

    try:
        batches = pyarrow.parquet.ParquetFile(io.BytesIO(content)).iter_batches(batch_size=1000)
        yield from _object_rows(name, enumerate((row for batch in batches for row in batch.to_pylist()), 1), columns)
    except (pyarrow.ArrowException, OSError) as error:
        raise FileError(name, f"not a readable parquet file ({error}).") from error


def story_files(folder: Path) -> list[Path]:
    """The .story files anywhere under a folder, less the hidden ones that macOS adds."""
    files = sorted(path for path in folder.rglob("*.story") if not path.name.startswith("."))
    if not files:
        raise FileError(str(folder), "this folder holds no .story files.")
    return files


def _story_rows(folder: Path, columns: Columns) -> Iterator[Row]:
    for path in story_files(folder):
        for row in _file_rows(path, columns):
            # The corpus unpacks into cnn/stories and dailymail/stories.
            source = next((part for part in path.resolve().parts[-3:-1] if part in ("cnn", "dailymail")), "")
            yield Row(row.place, {**row.values, "source": source})


def _story(name: str, text: str) -> dict[str, object]:
    article, *highlights = text.split("@highlight")
    return {"id": Path(name).stem, "article": article, "highlights": [" ".join(part.split()) for part in highlights]}
