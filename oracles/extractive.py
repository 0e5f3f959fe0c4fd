"""The extractive oracle of Mendes et al. (2019), appendix A.1."""

from collections.abc import Sequence
from itertools import combinations

from summarizers import Document, Settings, SummarizerError, Summary, rouge

POOL_SIZE = 10
"""p in the paper: how many of the best single sentences are combined."""


def summarize(document: Document, settings: Settings) -> Summary:
    """The combination of up to m of the p best sentences with the best mean of ROUGE-1, -2 and -L."""
    gold = document.highlights
    if not rouge.tokens("\n".join(gold)):
        raise SummarizerError("ROUGE reads only the letters a-z and digits, and this gold summary has none.")
    singles = [_mean_rouge(gold, [sentence]) for sentence in document.sentences]
    pool = sorted(sorted(range(len(singles)), key=lambda position: -singles[position])[:POOL_SIZE])
    longest = min(settings.sentences_for(document), len(pool))
    extracts = [document.extract(chosen) for size in range(1, longest + 1) for chosen in combinations(pool, size)]
    return _best(gold, extracts)


def _mean_rouge(gold: Sequence[str], sentences: Sequence[str]) -> float:
    return sum(rouge.f1(metric, gold, sentences) for metric in ("rouge1", "rouge2", "rougeLsum")) / 3


def _best(gold: Sequence[str], extracts: list[Summary]) -> Summary:
    """The best extract; of equally good ones, the first.

    ROUGE-L is the slow part and never exceeds ROUGE-1, which gives each extract a cheap upper bound.
    """
    bounds = [(2 * rouge.f1("rouge1", gold, e.sentences) + rouge.f1("rouge2", gold, e.sentences)) / 3 for e in extracts]
    best = (-1.0, 0)
    for index in sorted(range(len(extracts)), key=lambda index: -bounds[index]):
        if bounds[index] < best[0] - 1e-12:
            break
        best = max(best, (_mean_rouge(gold, extracts[index].sentences), -index))
    return extracts[-best[1]]
