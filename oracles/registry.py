"""Every system by name: the plain summarizers and the oracles."""

from summarizers import SummarizerError
from summarizers.registry import SUMMARIZERS, Summarizer

ORACLES = (
    Summarizer("gold", "The gold summary: a ceiling for the other systems.", "oracles.gold:summarize", sees_gold=True),
    Summarizer(
        "oracle-extractive",
        "The article's sentences with the best ROUGE against the gold summary.",
        "oracles.extractive:summarize",
        sees_gold=True,
        options=("sentences", "pool"),
    ),
    Summarizer(
        "oracle-bow",
        "The extractive oracle, less the words that are not in the gold summary. Often ungrammatical.",
        "oracles.bow:summarize",
        sees_gold=True,
        options=("sentences", "pool"),
    ),
)


def available() -> dict[str, Summarizer]:
    return {summarizer.name: summarizer for summarizer in (*SUMMARIZERS, *ORACLES)}


def get(name: str) -> Summarizer:
    systems = available()
    if name not in systems:
        raise SummarizerError(f"There is no system called {name!r}. Choose from: {', '.join(systems)}.")
    return systems[name]
