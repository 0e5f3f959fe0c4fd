"""How far workers, markers and halves of a study agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import nan

import numpy as np
import pandas as pd

from qaeval.analysis import SEED
from qaeval.analysis.correlations import FEWEST_SYSTEMS, spearman
from qaeval.analysis.sample import Sample, sums

SPLITS = 200
FEWEST_UNITS = 5
_MARKS = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Figure:
    value: float
    count: int
    """Of what it was computed over."""
    message: str = ""
    """Why `value` is NaN."""


def worker_alpha(answers: pd.DataFrame) -> Figure:
    """Krippendorff's alpha on the interval scale, between the workers who had the same summary and question."""
    import krippendorff

    sample = Sample(answers)
    counts = np.stack([sums(sample.cell, 1.0 * (sample.mark == mark), sample.counts.size) for mark in _MARKS], axis=1)
    counts = counts[counts.sum(axis=1) > 1].astype(int)
    if len(counts) < FEWEST_UNITS:
        return Figure(
            nan, len(counts), f"Too little data: this needs {FEWEST_UNITS} questions that two workers shared."
        )
    if np.count_nonzero(counts.sum(axis=0)) < 2:
        return Figure(nan, len(counts), "Every answer has the same mark, so chance would agree as well.")
    alpha = krippendorff.alpha(value_counts=counts, value_domain=_MARKS, level_of_measurement="interval")
    return Figure(float(alpha), len(counts))


def split_half(answers: pd.DataFrame, seed: int = SEED) -> Figure:
    """The mean Spearman correlation between the systems' rankings on two random halves of the documents."""
    sample = Sample(answers)
    if (systems := len(sample.systems)) < FEWEST_SYSTEMS or sample.documents < 4:
        return Figure(nan, systems, f"Too little data: this needs {FEWEST_SYSTEMS} systems and 4 documents.")
    totals, sizes = (
        np.stack([sums(sample.document_of_question, row) for row in matrix])
        for matrix in (np.nan_to_num(sample.scores), 1.0 * (sample.counts > 0))
    )
    generator, found = np.random.default_rng(seed), []
    for _ in range(SPLITS):
        first = generator.permutation(sample.documents) < sample.documents // 2
        if (sizes @ first).all() and (sizes @ ~first).all():
            found.append(spearman(*(totals @ half / (sizes @ half) for half in (first, ~first))))
    if not (usable := [value for value in found if not np.isnan(value)]):
        return Figure(nan, systems, "No split of the documents gives two rankings.")
    return Figure(float(np.mean(usable)), systems)


def kappa(pairs: Sequence[tuple[float, float]], weights: Sequence[float] = ()) -> Figure:
    """Cohen's, between two markers, with every disagreement alike. `weights` say how many each pair stands for."""
    if (size := len(pairs)) < FEWEST_UNITS:
        return Figure(nan, size, f"Too little data: kappa needs {FEWEST_UNITS} answers that both marked.")
    if len({mark for pair in pairs for mark in pair}) == 1:
        return Figure(nan, size, "Both gave one mark throughout, so chance would agree as well.")
    first, second = np.array(pairs).T
    share = partial(np.average, weights=weights or None)
    chance = sum(share(first == mark) * share(second == mark) for mark in _MARKS)
    return Figure(float((share(first == second) - chance) / (1 - chance)), size)


def extreme_questions(answers: pd.DataFrame) -> pd.DataFrame:
    """The questions that tell no systems apart: fully marked, with two answers or more, and all 0 or all 1."""
    marks = answers.assign(mark=answers["mark"].astype(float)).groupby(["document", "question"], as_index=False)["mark"]
    table = marks.agg(answers="size", marked="count", score="mean")
    table = table[(table["marked"] == table["answers"]) & (table["answers"] > 1) & table["score"].isin([0, 1])]
    table = table.assign(right=np.where(table["score"] == 1, "everybody", "nobody"))
    return table.sort_values("score", kind="stable")[["document", "question", "right", "answers"]]
