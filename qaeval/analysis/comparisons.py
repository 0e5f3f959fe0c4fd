"""Paired tests between all systems, Holm's correction, and rank groups."""

from collections.abc import Sequence
from itertools import combinations
from string import ascii_lowercase

import numpy as np
import pandas as pd

from qaeval.analysis import correction
from qaeval.analysis.estimates import Estimator
from qaeval.analysis.sample import Floats, Sample

LEVEL = 0.05
COLUMNS = [
    *("system_a", "system_b", "difference", "p", "p_adjusted", "ci_low", "ci_high"),
    *("significant", "documents", "questions", "message"),
]


def compare(answers: pd.DataFrame, systems: Sequence[str]) -> pd.DataFrame:
    """One row per pair, in the order of `systems`. `difference` is the score of a less that of b."""
    estimator, rows = Estimator(Sample(correction.bounded(answers))), []
    for first, second in combinations(systems, 2):
        found = estimator.difference(first, second)
        counts = (found.documents, found.questions, found.message)
        rows.append((first, second, found.value, found.p, np.nan, *found.difference_interval, False, *counts))
    table = pd.DataFrame(rows, columns=COLUMNS)
    adjusted = holm(table["p"].to_numpy(float))
    return table.assign(p_adjusted=adjusted, significant=adjusted < LEVEL)


def holm(p: Floats) -> Floats:
    """A pair that could not be tested stays NaN, and doesn't count against the others."""
    tested = int((~np.isnan(p)).sum())
    order, adjusted = np.argsort(p)[:tested], np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(tested, 0, -1)), 1)
    return adjusted


def rank_groups(comparisons: pd.DataFrame, ranking: Sequence[str]) -> dict[str, str]:
    """Letters such that two systems share one exactly if they don't differ significantly. `a` has the best system.

    A system that could be tested against no other gets none.
    """
    tested = comparisons[comparisons["p"].notna()]
    named = {*tested["system_a"], *tested["system_b"]}
    groups = {frozenset(named)} if named else set()
    apart = tested[tested["significant"]]
    for first, second in zip(apart["system_a"], apart["system_b"], strict=True):
        broken = {group for group in groups if first in group and second in group}
        groups -= broken
        parts = {group - {name} for group in broken for name in (first, second)}
        groups |= {part for part in parts if not any(part < other for other in groups | parts)}
    ordered = sorted(groups, key=lambda group: [place for place, name in enumerate(ranking) if name in group])
    letters = [ascii_lowercase[n % 26] + (str(n // 26) if n >= 26 else "") for n in range(len(ordered))]
    return {
        name: "".join(letter for letter, group in zip(letters, ordered, strict=True) if name in group)
        for name in ranking
    }
