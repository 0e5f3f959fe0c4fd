"""A summary as labels on its document: z for the sentences and y for their words (Mendes et al. 2019)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from summarizers.types import Document, Summary
from summarizers.words import spaces_before, tokenize


class Piece(NamedTuple):
    text: str
    kept: bool


@dataclass(frozen=True)
class Labels:
    z: list[int]
    """For each sentence of the document, 1 if the summary draws on it."""
    tokens: list[list[str]]
    """The tokens of each sentence whose z is 1."""
    y: list[list[int]]
    """For each of those tokens, 1 if the summary has it."""

    @classmethod
    def of(cls, document: Document, summary: Summary) -> "Labels | None":
        """None for a summary that isn't cut from the document."""
        if summary.selected is None:
            return None
        z = [int(position in summary.selected) for position in range(len(document.sentences))]
        tokens = [tokenize(document.sentences[position]) for position in summary.selected]
        return cls(z, tokens, list(map(list, summary.kept or ([1] * len(sentence) for sentence in tokens))))

    def pieces(self, sentences: Sequence[str]) -> list[list[Piece] | None]:
        """For each sentence of the document, its runs of kept and dropped text, or None if its z is 0."""
        chosen = zip(self.tokens, self.y, strict=True)
        return [
            list(_runs(sentence, *next(chosen))) if z else None for sentence, z in zip(sentences, self.z, strict=True)
        ]


def _runs(sentence: str, tokens: Sequence[str], y: Sequence[int]) -> Iterator[Piece]:
    texts = map(str.__add__, spaces_before(sentence, tokens), tokens)
    for kept, run in groupby(zip(y, texts, strict=True), key=lambda pair: pair[0]):
        yield Piece("".join(text for _, text in run), bool(kept))
