"""Long lists in pieces, since SQLite allows a query only so many variables."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
_SIZE = 5000


def chunks(items: Sequence[Item], size: int = _SIZE) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
