"""The values of a JSON list, or of JSON Lines, one at a time. Numbers stay as they were typed."""

import json
import re
from collections.abc import Iterator
from itertools import count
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
        try:
            value = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            if not first or not line.rstrip().endswith(("{", "[", ",")):
                raise _invalid(file.name, error, number) from error
            try:
                value = _DECODER.decode(line + text.read(LONGEST_ROW))
            except (ValueError, RecursionError) as later:
                raise _invalid(file.name, later, number + getattr(later, "lineno", 1) - 1) from later
        first = False
        yield number, value


def items(name: str, text: IO[str]) -> Iterator[tuple[int, Any]]:
    """Each item of the list that the text holds, with its place in the list."""
    window = _Window(text)
    window.take_mark()
    for number in count(1):
        if number == 1 and window.next_mark() == "]":
            mark = window.take_mark()
        else:
            try:
                yield number, window.take_value()
            except (ValueError, RecursionError) as error:
                raise _invalid(name, error, number) from error
            mark = window.take_mark()
        if mark == "]" and not window.next_mark():
            return
        if mark != ",":
            cause = "text follows the end of the list" if mark == "]" else "expected , or ] after this item"
            raise FileError(name, f"not valid JSON ({cause}).", number)


class _Window:
    """The part of a text that is being parsed."""

    def __init__(self, text: IO[str]) -> None:
        self.text, self.held, self.position = text, "", 0

    def next_mark(self) -> str:
        while True:
            found = _MARK.search(self.held, self.position)
            self.position = found.start() if found else len(self.held)
            if self.position < len(self.held) or not self._read_more():
                return self.held[self.position : self.position + 1]

    def take_mark(self) -> str:
        mark = self.next_mark()
        self.position += len(mark)
        return mark

    def take_value(self) -> Any:
        self.next_mark()
        while True:
            try:
                value, self.position = _DECODER.raw_decode(self.held, self.position)
            except ValueError:
                if len(self.held) > LONGEST_ROW or not self._read_more():
                    raise
            else:
                return value

    def _read_more(self) -> bool:
        more = self.text.read(max(_BLOCK, len(self.held) - self.position))
        self.held, self.position = self.held[self.position :] + more, 0
        return bool(more)


def _invalid(name: str, error: Exception, number: int) -> FileError:
    if isinstance(error, json.JSONDecodeError):
        if len(error.doc) > LONGEST_ROW:
            return FileError(name, f"not valid JSON, or over the limit of {LONGEST_ROW:,} characters in a row.", number)
        near = error.doc[error.pos : error.pos + 20].strip()
        return FileError(name, f"not valid JSON ({error.msg}: {repr(near) if near else 'the end'}).", number)
    return FileError(name, "the JSON is nested too deeply.", number)
