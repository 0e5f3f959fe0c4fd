"""Marks that need no person."""

from collections.abc import Iterable

from qaeval.grading.normalise import normalise


def rule_mark(answer: str, accepted: Iterable[str]) -> float | None:
    """0 for a blank, 1 for an accepted answer, and None where a person must decide."""
    normal = normalise(answer)
    if not normal:
        return 0.0
    return 1.0 if normal in map(normalise, accepted) else None
