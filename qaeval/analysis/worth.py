"""What a marked sample has bought, and what a larger one would."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import pandas as pd

from qaeval.analysis import correction, drawing
from qaeval.analysis.estimates import Estimator
from qaeval.analysis.sample import Sample

FEWEST_MARKS = 10
_Z = 1.96


@dataclass(frozen=True)
class Outlook:
    """Each figure is for a typical system."""

    decisions: int
    margin: float
    """95% of the time, a score is within this of what marking everything would give."""
    wider: float | None
    """By what share the interval is wider than it would then be. None if that can't be told."""


@dataclass(frozen=True)
class Worth:
    moved: float
    """How far the sample has moved a score from the grader's own, on average."""
    outlooks: list[Outlook]
    """So far, with the queue finished if it isn't, and with more."""


def of(answers: pd.DataFrame, more: Sequence[int] = (50, 100)) -> Worth | None:
    """`answers` has the columns of `correction`, and `corrected`. None while too little is marked."""
    found = correction.Correction(answers)
    groups = found.groups
    if (done := int(groups["done"].sum())) < FEWEST_MARKS:
        return None
    drawn, before = int(groups["drawn"].sum()), groups["chance"].to_numpy(float)
    need = drawing.needs(drawing.weights(answers)[groups.index].to_numpy(float), groups["confidence"].to_numpy(float))
    designs = {drawn: groups["chance"], done: found.reached}
    for extra in more:
        size = min(drawn + extra, len(groups))
        total = len(groups) if size == len(groups) else before.sum() + extra
        designs.setdefault(size, pd.Series(drawing.chances(need, total, before), groups.index))
    added = {size: float(found.sampling_variances(chance).mean()) for size, chance in sorted(designs.items())}

    corrected = correction.bounded(answers)
    estimator = Estimator(Sample(corrected))
    full = pd.Series([estimator.score(name).variance for name in estimator.sample.systems]).mean() - added[done]
    full = max(full, _as_if_independent(answers, found))
    alone = corrected["suggestion"].fillna(answers["mark"])
    moved = ((corrected["mark"] - alone) * drawing.loads(corrected)).groupby(corrected["system"]).sum().abs().mean()
    return Worth(
        float(moved),
        [Outlook(size, _Z * sqrt(v), sqrt(1 + v / full) - 1 if full > 0 else None) for size, v in added.items()],
    )


def _as_if_independent(answers: pd.DataFrame, found: correction.Correction) -> float:
    """About the least that a score's variance can be. It steadies the difference of two rough estimates."""
    rows = answers[answers["judged"] & (answers["drawn"] | answers["chance"].isna())]
    weight, system = 1 / rows["group"].map(found.reached).fillna(1), rows["system"]
    mean, square = ((weight * rows["mark"] ** n).groupby(system).sum() / weight.groupby(system).sum() for n in (1, 2))
    return float(((square - mean**2) * (drawing.loads(answers) ** 2).groupby(answers["system"]).sum()).mean())
