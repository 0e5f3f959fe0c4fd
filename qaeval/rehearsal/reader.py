"""A simulated worker's reading: word matching on what the page shows. It never sees a gold answer."""

import random
import re
from collections.abc import Sequence
from itertools import groupby

from qaeval.rehearsal.words import content_stems, is_content, stem

_TOKEN = re.compile(r"[£$€]?\w+(?:[-'’.,]\w+)*|[,;:]")
_NUMBER = re.compile(r"\d|^(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|million)\b", re.IGNORECASE)
_ASKS_NUMBER = re.compile(
    r"\bhow (?:many|much|long|far|old|deep)|\bwhen\b|\b(?:year|share|score|price)\b", re.IGNORECASE
)
_ASKS_NAME = re.compile(r"\b(?:who|whom|where|which|name|called)\b", re.IGNORECASE)


def answer(question: str, summary: Sequence[str], chance: random.Random) -> str | None:
    """A phrase from the summary, or None for "The summary doesn't say"."""
    asked = content_stems(question)
    options = [option for sentence in summary for option in _phrases(sentence, question, asked)]
    if not options or chance.random() < 0.04:
        return None
    fit, phrase = max((fit + chance.gauss(0, 0.25), phrase) for fit, phrase in options)
    if fit < 1:
        return None
    return phrase.lower() if chance.random() < 0.3 else phrase


def _phrases(sentence: str, question: str, asked: set[str]) -> list[tuple[float, str]]:
    """The runs of words that the question doesn't hold, each with how well it suits the question."""
    tokens = _TOKEN.findall(sentence)
    anchors = [position for position, token in enumerate(tokens) if stem(token) in asked]
    relevance = 3 * len(asked & content_stems(sentence)) / max(len(asked), 1)
    kind = _NUMBER if _ASKS_NUMBER.search(question) else re.compile("^[A-Z]") if _ASKS_NAME.search(question) else None
    phrases = []
    for new, run in groupby(enumerate(tokens), lambda item: is_content(item[1]) and stem(item[1]) not in asked):
        positions, words = zip(*run, strict=True)
        if new:
            suits = [word for word in words if kind is None or kind.search(word)]
            distance = min((abs(anchor - position) for anchor in anchors for position in positions), default=10)
            fit = relevance + (1 if kind and suits else -1 if kind else 0.5) - 0.04 * min(distance, 10)
            phrases.append((fit, " ".join(suits if suits and kind is not _NUMBER else words[:5])))
    return phrases
