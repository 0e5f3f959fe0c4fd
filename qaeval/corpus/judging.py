"""Objectives against a file of people's judgments."""

from collections.abc import Callable, Iterable, Sequence

import pandas as pd

from qaeval.formats.kinds.judgments import JudgedDocument
from qaeval.phrases import count
from summarizers.objectives import Objective, Source, scoring


def score(
    documents: Iterable[JudgedDocument],
    objectives: Sequence[Objective],
    warn: Callable[[str], None],
    *,
    seed: int = 0,
    references: int | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The judgments and the objectives' scores, as `analysis.objectives.judge` takes them.

    ROUGE uses each document's first so many `references`.
    """
    judgments, scores, unjudged = [], [], 0
    for document in documents:
        summaries = [summary for summary in document.summaries if summary.human is not None]
        unjudged += len(document.summaries) - len(summaries)
        source = Source.of(*document.articles, references=document.references[:references], seed=seed)
        scored = scoring.score(source, [summary.sentences for summary in summaries], objectives)
        for name, cause in scored.failures.items():
            warn(str(document.place.error(f"no score from {name}. {cause}")))
        judgments += [(document.id, summary.system, summary.human) for summary in summaries]
        scores += scored.scores
    if unjudged:
        warn(f"Left out {count(unjudged, 'summary', 'summaries')} without that human score.")
    return pd.DataFrame(judgments, columns=["document", "system", "human"]), pd.DataFrame(scores, dtype=float)
