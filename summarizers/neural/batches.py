"""Batches of items of like length, so that little work goes into padding."""

import random
from collections.abc import Sequence

# Shuffled items are sorted in stretches of this many batches, so that each epoch has other batches.
_STRETCH = 50


def by_length(lengths: Sequence[int], size: int, seed: int | None = None) -> list[list[int]]:
    """Positions in batches of `size`: from short to long, or shuffled if there is a seed."""
    order = list(range(len(lengths)))
    if seed is None:
        return _cut(sorted(order, key=lengths.__getitem__), size)
    shuffler = random.Random(seed)
    shuffler.shuffle(order)
    batches = [
        batch
        for stretch in _cut(order, size * _STRETCH)
        for batch in _cut(sorted(stretch, key=lengths.__getitem__), size)
    ]
    shuffler.shuffle(batches)
    return batches


def _cut(positions: list[int], size: int) -> list[list[int]]:
    return [positions[start : start + size] for start in range(0, len(positions), size)]
