"""The values of a JSON list, or of JSON Lines, one at a time. Numbers stay as they were typed.

ijson and json-stream rewrite numbers such as 1e3, so `json` parses each value and only the stepping between is ours.
"""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from qaeval.errors import FileError
from qaeval.formats.files import streams
from qaeval.formats.files.streams import File
from qaeval.formats.limits import LONGEST_ROW

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_BLOCK = 1 << 20
_MARK = re.compile(r"\S")


def lines(file: File, text: IO[str]) -> Iterator[tuple[int, Any]]:
    """Each line's number and value. A file with one object may spread it over several lines."""
    first = True
    for number, line in enumerate(streams.lines(file.name, text), 1):
        file.allowance.check_rows(number)
        line = line.removeprefix("\ufeff")  # Files that were joined keep their byte-order marks.
        if not line.strip():
            continue
        spread = first and line.rstrip().endswith(("{", "[", ","))
        try:
            value = _DECODER.decode(line + text.read(LONGEST_ROW) if spread else line)
        except (ValueError, RecursionError) as error:
            raise _invalid(file.name, error, number + (getattr(error, "lineno", 1) - 1 if spread else 0)) from error
        first = False
        yield number, value


def items(name: str, text: IO[str]) -> Iterator[tuple[int, Any]]:
    """Each item of the list that the text holds, with its place in the list."""
    held, at, number = "", 0, 0

    def read_more() -> bool:
        nonlocal held, at
        more = text.read(max(_BLOCK, len(held) - at))
        held, at = held[at:] + more, 0
        return bool(more)

    def next_mark(*, skip: int = 0) -> str:
        nonlocal at
        at += skip
        while not (found := _MARK.search(held, at)):
            at = len(held)
            if not read_more():
                return ""
        at = found.start()
        return found[0]

    next_mark()
    mark = "]" if next_mark(skip=1) == "]" else ","
    while mark == ",":
        try:
            value, at = _DECODER.raw_decode(held, at)
        except (ValueError, RecursionError) as error:
            if len(held) > LONGEST_ROW or not read_more():
                raise _invalid(name, error, number + 1) from error
            continue
        yield (number := number + 1), value
        if (mark := next_mark()) == ",":
            next_mark(skip=1)
    if mark != "]" or next_mark(skip=1):
        cause = "text follows the end of the list" if mark == "]" else "expected , or ] after this item"
        raise FileError(name, f"not valid JSON ({cause}).", number or 1)


def _invalid(name: str, error: Exception, number: int) -> FileError:
    if isinstance(error, json.JSONDecodeError):
        if len(error.doc) > LONGEST_ROW:
            return FileError(name, f"not valid JSON, or over the limit of {LONGEST_ROW:,} characters in a row.", number)
        near = error.doc[error.pos : error.pos + 20].strip()
        return FileError(name, f"not valid JSON ({error.msg}: {repr(near) if near else 'the end'}).", number)
    return FileError(name, "the JSON is nested too deeply.", number)
