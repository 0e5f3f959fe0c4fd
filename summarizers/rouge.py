"""ROUGE as qaeval means it: rouge-score's F1 with stemming, and rougeLsum with one sentence a line."""

from collections.abc import Sequence
from functools import lru_cache

from rouge_score import rouge_scorer, tokenizers

_stemming = tokenizers.DefaultTokenizer(use_stemmer=True)


@lru_cache(maxsize=4096)
def _line_tokens(line: str) -> tuple[str, ...]:
    return tuple(_stemming.tokenize(line))


def tokens(text: str) -> list[str]:
    """The stemmed tokens that ROUGE compares. A search scores the same lines often, so they are cached."""
    return [token for line in text.split("\n") for token in _line_tokens(line)]


class _CachingTokenizer:
    tokenize = staticmethod(tokens)


def f1(metric: str, reference: Sequence[str], candidate: Sequence[str]) -> float:
    """Score one list of sentences against another. `metric` is rouge1, rouge2 or rougeLsum."""
    scorer = rouge_scorer.RougeScorer([metric], tokenizer=_CachingTokenizer())
    return float(scorer.score("\n".join(reference), "\n".join(candidate))[metric].fmeasure)
