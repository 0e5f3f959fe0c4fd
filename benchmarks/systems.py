from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, quantiles
from typing import NamedTuple

import numpy as np

from benchmarks.common import SOURCES, print_table, test_documents
from oracles import registry
from qaeval.corpus import parallel
from summarizers import Document, Settings, SummarizerError, rouge
from summarizers.registry import TRAINED
from summarizers.text import count_words

_LONGER = Settings(length_bias="1")
"""A round figure. There are no DailyMail documents outside the test split to choose one on."""


class Measured(NamedTuple):
    scores: rouge.Scores
    words: int
    sentences: int
    is_lead: bool


def run(data: Path, most: int | None) -> None:
    header = [
        "Source",
        "System",
        "ROUGE-1",
        "ROUGE-2",
        "ROUGE-L",
        "ROUGE-1 over LEAD",
        "Words",
        "Sentences",
        "First sentences",
    ]
    print_table(header, _rows(data, most))


def measure_all(system: str, documents: Sequence[Document], settings: Settings | None = None) -> list[Measured]:
    """A document that gets no summary scores 0."""
    return list(parallel.in_order(partial(_measure, system, settings), documents, parallel.cores()))


def rouge_cells(measured: Sequence[Measured]) -> list[str]:
    return [f"{100 * fmean(column):.1f}" for column in zip(*(row.scores for row in measured), strict=True)]


def _rows(data: Path, most: int | None) -> Iterator[list[str]]:
    for source, name in SOURCES.items():
        documents = test_documents(data, source, most)
        lead = measure_all("lead", documents)
        yield [name, "`lead`", *_cells(lead, lead)]
        for system in TRAINED:
            yield [name, f"`{system.name}`", *_cells(measure_all(system.name, documents), lead)]
        for system in TRAINED[:1] if source == "dailymail" else ():
            yield [name, f"`{system.name}`, length bias 1", *_cells(measure_all(system.name, documents, _LONGER), lead)]


def _cells(measured: Sequence[Measured], lead: Sequence[Measured]) -> list[str]:
    gains = 100 * np.array(
        [ours.scores.rouge1 - theirs.scores.rouge1 for ours, theirs in zip(measured, lead, strict=True)]
    )
    low, *_, high = quantiles((row.words for row in measured), n=10)
    return [
        *rouge_cells(measured),
        f"{gains.mean():+.2f} ± {1.96 * gains.std(ddof=1) / len(gains) ** 0.5:.2f}" if measured is not lead else "",
        f"{fmean(row.words for row in measured):.0f} ({low:.0f} to {high:.0f})",
        f"{fmean(row.sentences for row in measured):.1f}",
        f"{fmean(row.is_lead for row in measured):.0%}",
    ]


def _measure(system: str, settings: Settings | None, document: Document) -> Measured:
    try:
        summary = registry.get(system).summarize(document, settings)
    except SummarizerError:
        return Measured(rouge.Scores(0, 0, 0), 0, 0, is_lead=False)
    sentences = summary.sentences
    is_lead = summary.selected == tuple(range(len(sentences)))
    return Measured(rouge.score(document.highlights, sentences), count_words(sentences), len(sentences), is_lead)
