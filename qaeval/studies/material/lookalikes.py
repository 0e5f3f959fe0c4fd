"""Names that differ only as a spreadsheet or a slip would make them: 007 and 7, 12 and 12.0, Lead and lead."""

import re
import unicodedata
from collections.abc import Iterable

from qaeval.phrases import quoted


def among(name: str, names: Iterable[str]) -> str | None:
    key = _key(name)
    return next((other for other in names if _key(other) == key), None)


def warnings(noun: str, new: Iterable[str], old: Iterable[str]) -> list[str]:
    """Names stay as typed, so these are only pointed out. One example does."""
    seen = {_key(name): name for name in old}
    for name in new:
        if (twin := seen.setdefault(_key(name), name)) != name:
            return [f"{quoted(name)} and {quoted(twin)} are taken as two {noun}s, though they look alike."]
    return []


def _key(name: str) -> str:
    return re.sub(r"\s|^0+(?=\d)|\.0*$", "", unicodedata.normalize("NFKC", name).casefold())
