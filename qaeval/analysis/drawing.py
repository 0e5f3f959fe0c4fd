"""Choosing the groups of answers that a person marks, each with a known chance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from qaeval.analysis.sample import Floats

_DOUBT = 0.08
"""Added to the variance that the grader's confidence implies, since it may be sure and wrong."""
_LEAST_NEED = 0.25
"""Of the mean."""


def expected_mark(suggestion: Floats, confidence: Floats) -> Floats:
    """If the suggestion is wrong, either of the other two marks is taken to be as likely."""
    return confidence * suggestion + (1 - confidence) * (1.5 - suggestion) / 2


def loads(answers: pd.DataFrame) -> pd.Series:
    """What each answer's mark counts for in its system's score."""
    workers = answers.groupby(["system", "document", "question"])["system"].transform("size")
    return 1 / workers / (1 / workers).groupby(answers["system"]).transform("sum")


def weights(answers: pd.DataFrame) -> pd.Series:
    """By `group`: how far a change in its mark moves the scores."""
    in_each = loads(answers).groupby([answers["group"], answers["system"]]).sum()
    return (in_each**2).groupby(level="group").sum() ** 0.5


def needs(weight: Floats, confidence: Floats) -> Floats:
    """Chances in proportion to these make the scores' sampling variance smallest, if the grader knows its errors."""
    need = weight * np.sqrt(confidence * (1 - confidence) + _DOUBT)
    return np.maximum(need, _LEAST_NEED * need.mean())


def chances(need: Floats, total: float, before: Floats | float = 0) -> Floats:
    """They add up to `total`, and follow `need` as far as they can without passing 1 or falling below `before`."""
    from scipy.optimize import brentq

    def at(scale: float) -> Floats:
        return np.clip(scale * need, before, 1)

    if total >= len(need):
        return np.ones(len(need))
    if total <= at(0).sum():
        return at(0)
    return at(brentq(lambda scale: at(scale).sum() - total, 0, 2 / need.min()))


def pick(chance: Floats, seed: Sequence[int], before: Floats | float = 0) -> NDArray[np.bool_]:
    """Among groups that earlier draws passed over with the chances `before`, so that each has `chance` in all.

    It is systematic sampling in a random order, which keeps the number picked within one of its expectation.
    """
    generator = np.random.default_rng(seed)
    left = (chance - before) / np.maximum(1 - before, 1e-12)
    order, picked = generator.permutation(len(chance)), np.zeros(len(chance), bool)
    picked[order] = np.diff(np.floor(np.cumsum(left[order]) + generator.random()), prepend=0) > 0
    return picked | (chance >= 1)
