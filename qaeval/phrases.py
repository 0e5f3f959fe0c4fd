"""Small pieces of English for messages."""

from collections.abc import Iterable


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], most: int = 5) -> str:
    """'a, b, c and 12 more'."""
    names = list(items)
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def quoted(text: str, longest: int = 80) -> str:
    return f'"{text}"' if len(text) <= longest else f'"{text[:longest]}..."'
