"""What is known about an answer before any weights are applied."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from qaeval.grading import verdicts
from qaeval.grading.comparison import Comparison, compare, letter_overlap, numbers
from qaeval.grading.normalise import loosely
from qaeval.grading.pretrained import LARGE, Scorer
from qaeval.grading.verdicts import Rule

_ARTICLES = ("a", "an", "the")
_LONGEST_QUESTION = 300
"""Characters that the models read, so that a question leaves room for its answers."""


@dataclass
class Evidence:
    comparisons: Sequence[Comparison]
    closest: Comparison
    rule: Rule | None
    doubt: str
    features: dict[str, float] = field(default_factory=dict)
    """Only where no rule applies."""


def from_words(question: str, accepted: Sequence[str], answer: str) -> Evidence:
    comparisons = compare(question, accepted, answer)
    rule, closest = verdicts.verdict(comparisons)
    features = {} if rule else _word_features(closest) | _token_features(answer, accepted)
    return Evidence(comparisons, closest, rule, verdicts.doubt(closest, comparisons), features)


def _word_features(c: Comparison) -> dict[str, float]:
    return {
        "recall": c.recall,
        "precision": c.precision,
        "any_found": bool(c.found),
        "all_found": not c.missing,
        "nothing_extra": bool(c.found) and not c.extra,
        "missing": math.log1p(len(c.missing)),
        "extra": math.log1p(len(c.extra)),
        "last_word_found": c.gold.terms[-1:] == tuple(c.found[-1:]),
        "shortened": len(c.shortened) / max(1, len(c.missing)),
        "letters": letter_overlap(c.gold.terms, c.answer.terms),
        "number_missing": bool(numbers(c.missing)),
        "negation_differs": c.gold.negative != c.answer.negative,
        "repeats_question": not c.found and not c.extra,
    }


def token_overlap(answer: str, accepted: Sequence[str]) -> tuple[float, float, float]:
    """F1, precision and recall of the words as typed, less articles, against the accepted answer with the best F1."""
    given, *others = (Counter(w for w in loosely(text).split() if w not in _ARTICLES) for text in (answer, *accepted))
    sizes = [((given & wanted).total(), max(1, given.total()), max(1, wanted.total())) for wanted in others]
    return max((2 * both / (ours + theirs), both / ours, both / theirs) for both, ours, theirs in sizes)


def _token_features(answer: str, accepted: Sequence[str]) -> dict[str, float]:
    f1, precision, recall = token_overlap(answer, accepted)
    return {
        "token_f1": f1,
        "token_precision": precision,
        "token_recall": recall,
        "token_any": f1 > 0,
        "token_within": max(precision, recall),
    }


def add_models(evidence: Sequence[Evidence], scorer: Scorer) -> None:
    """Add the models' features where no rule applies. Entailment is slow, so it gets only the likest gold answer."""
    waiting = [each for each in evidence if not each.rule]
    texts = list({phrase.typed: None for each in waiting for c in each.comparisons for phrase in (c.gold, c.answer)})
    vectors = dict(zip(texts, scorer.embed(texts), strict=True))
    statements = []
    for each in waiting:
        answer = each.closest.answer.typed
        similarity, gold = max((vectors[c.gold.typed] @ vectors[answer], c.gold.typed) for c in each.comparisons)
        each.features["similarity"] = float(similarity)
        question = each.closest.question.typed[-_LONGEST_QUESTION:].rstrip("? ")
        given, wanted = (f"{question}? {text}" if question else text for text in (answer, gold))
        # Whether the gold answer entails the answer doubles the time, and adds nothing to the small model's kappa.
        statements.append({"answer": (given, wanted)} | ({"gold": (wanted, given)} if scorer.name == LARGE else {}))
    pairs = list({pair: None for both in statements for pair in both.values()})
    scores = dict(zip(pairs, scorer.entail(pairs), strict=True))
    for each, both in zip(waiting, statements, strict=True):
        for premise, pair in both.items():
            for label, score in zip(("entails", "neutral", "contradicts"), scores[pair], strict=True):
                each.features[f"{premise}_{label}"] = float(np.exp(score))
                each.features[f"{premise}_{label}_log"] = float(score)
