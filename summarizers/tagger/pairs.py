"""Sentences with their compressions, and the measures of Filippova et al. (2015)."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Pair:
    tokens: tuple[str, ...]
    keep: tuple[int, ...]
    """For each token, 1 if the compression has it."""


@dataclass(frozen=True)
class Figures:
    f1: float
    """F1 of the kept tokens, pooled over all sentences."""
    sentence_accuracy: float
    """The share of sentences with every token right."""
    compression_ratio: float
    """Characters kept over characters in all, with a space for each word."""

    def __str__(self) -> str:
        return (
            f"word F1 {100 * self.f1:.1f}, sentence accuracy {self.sentence_accuracy:.1%}, "
            f"compression ratio {self.compression_ratio:.3f}"
        )


def measure(pairs: Sequence[Pair], predictions: Sequence[Sequence[int]]) -> Figures:
    both = either = exact = kept_characters = characters = 0
    for pair, keep in zip(pairs, predictions, strict=True):
        exact += tuple(keep) == pair.keep
        for token, wanted, kept in zip(pair.tokens, pair.keep, keep, strict=True):
            both += wanted and kept
            either += wanted + kept
            length = len(token) + (token[:1].isalnum() and token != "n't")
            characters += length
            kept_characters += kept * length
    return Figures(2 * both / either if either else 1.0, exact / len(pairs), kept_characters / characters)
