"""The slow, plain ways to do what the oracles do. The tests check against them too."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, product

from rouge_score.rouge_scorer import RougeScorer

from summarizers import Document, rouge
from summarizers.shortening import Sentence

_SCORER = RougeScorer(list(rouge.METRICS), use_stemmer=True)


def rouge_score(reference: Sequence[str], candidate: Sequence[str]) -> tuple[float, ...]:
    return tuple(score.fmeasure for score in _SCORER.score("\n".join(reference), "\n".join(candidate)).values())


def extract_scores(document: Document, p: int, m: int) -> dict[tuple[int, ...], float]:
    """The obvious loop: rouge-score on every combination of up to m of the p best sentences."""

    def mean(positions: Sequence[int]) -> float:
        return sum(rouge_score(document.highlights, [document.sentences[i] for i in positions])) / 3

    pool = sorted(sorted(range(len(document.sentences)), key=lambda i: -mean([i]))[:p])
    return {chosen: mean(chosen) for size in range(1, m + 1) for chosen in combinations(pool, size)}


def compression_scores(
    highlights: Sequence[str], sentences: Mapping[int, Sentence], spans: Mapping[int, Sequence[range]], most: int
) -> Iterator[float]:
    """The mean of ROUGE-1 and ROUGE-2 of every summary that the compressive oracle may write, from its final text."""
    reference, versions = rouge.Reference(highlights), []
    for position, sentence in sorted(sentences.items()):
        removals = chain.from_iterable(combinations(spans[position], n) for n in range(len(spans[position]) + 1))
        versions.append([sentence.render(sentence.without(removed)) for removed in removals])
    for size in range(1, most + 1):
        for chosen in combinations(versions, size):
            for summary in product(*chosen):
                yield sum(reference.score(summary)[:2]) / 2
