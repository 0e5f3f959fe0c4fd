"""One row of a user's file, whatever the file's format, and the columns that are expected in it."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from qaeval.errors import FileError
from qaeval.formats.cells import read_list
from qaeval.phrases import listing, quoted

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_YES_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def match(self, header: Iterable[str]) -> dict[str, str]:
        """Map our column names to the file's. Case and spacing don't matter, and our own name beats an alias."""
        plain = {plain_name(name): name for name in header}
        found = {}
        for column in (*self.required, *self.optional):
            for name in map(plain_name, (column, *self.aliases.get(column, ()))):
                if name in plain:
                    found[column] = plain[name]
                    break
        return found

    def missing(self, header: Iterable[str]) -> list[str]:
        found = self.match(header)
        return [column for column in self.required if column not in found]

    def require(self, header: list[str], file: str, row: int | None) -> dict[str, str]:
        if missing := self.missing(header):
            present = listing((quoted(name, 30) for name in header), most=12) or "none"
            raise FileError(file, f"no column {' or '.join(map(quoted, missing))}. The columns are: {present}.", row)
        found = self.match(header)
        for name in found.values():
            if [plain_name(other) for other in header].count(plain_name(name)) > 1:
                raise FileError(file, f"the column {quoted(name)} is there twice. Remove one.", row)
        return found


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True)
class Place:
    file: str
    row: int | None = None

    def __str__(self) -> str:
        return self.file if self.row is None else f"row {self.row}"

    def error(self, cause: str) -> FileError:
        return FileError(self.file, cause, self.row)


@dataclass(frozen=True)
class Row:
    place: Place
    values: Mapping[str, object]

    def raw(self, column: str) -> str:
        """The value exactly as typed."""
        value = self.values.get(column)
        if isinstance(value, list | dict | bytes):
            raise self.place.error(f'"{column}" must be text, not a {type(value).__name__}.')
        return self._storable(column, "" if value is None else str(value))

    def text(self, column: str, *, required: bool = False, longest: int | None = None) -> str:
        text = self.raw(column).strip()
        if required and not text:
            raise self.place.error(f'"{column}" is empty.')
        if longest and len(text) > longest:
            raise self.place.error(f'"{column}" has {len(text):,} characters; the limit is {longest:,}.')
        return text

    def items(self, column: str, split: Callable[[str], list[str]]) -> list[str]:
        """A list of texts: taken as it is if the file holds a list, and made by `split` if it holds text."""
        value = self.values.get(column)
        if not isinstance(value, list):
            cell = self.raw(column)
        elif all(isinstance(item, str) for item in value):
            cell = json.dumps(value)
        else:
            raise self.place.error(f'"{column}" must be text or a list of texts.')
        return [self._storable(column, item) for item in read_list(cell, split)]

    def flag(self, column: str, *, default: bool) -> bool:
        text = self.text(column)
        if text and text.lower() not in _YES_NO:
            raise self.place.error(f'"{column}" is {quoted(text)}; it must be true or false.')
        return _YES_NO.get(text.lower(), default)

    def _storable(self, column: str, text: str) -> str:
        if found := _UNSTORABLE.search(text):
            raise self.place.error(f'"{column}" holds U+{ord(found[0]):04X}, which is not a character of text.')
        return text
