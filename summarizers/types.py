"""What every summarizer takes and returns."""

from collections.abc import Iterable
from dataclasses import dataclass

SENTENCES_BY_SOURCE = {"cnn": 3, "dailymail": 4}


class SummarizerError(ValueError):
    """A summary cannot be made. The message is written for the user."""


@dataclass(frozen=True)
class Document:
    id: str
    sentences: tuple[str, ...]
    source: str = ""
    highlights: tuple[str, ...] = ()
    """The gold summary. Only oracles get to see it."""

    def extract(self, positions: Iterable[int]) -> "Summary":
        """The summary made of these sentences, in document order."""
        selected = tuple(sorted(positions))
        return Summary(tuple(self.sentences[position] for position in selected), selected)


@dataclass(frozen=True)
class Summary:
    sentences: tuple[str, ...]
    selected: tuple[int, ...] | None = None
    """Where each sentence comes from in the document, if it does."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    default_sentences: int = 3
    """The length of an extract when the document is from neither CNN nor DailyMail."""

    def __post_init__(self) -> None:
        if self.default_sentences < 1:
            raise SummarizerError("An extract needs at least one sentence.")

    def sentences_for(self, document: Document) -> int:
        return SENTENCES_BY_SOURCE.get(document.source, self.default_sentences)
