"""Confidence intervals from resampling documents."""

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 10_000
SEED = 0
_BATCH = 500


def document_interval(totals: NDArray[np.float64], questions: NDArray[np.float64]) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of sum(totals) / sum(questions), given one entry per document.

    Questions about one document stand or fall with one summary, so they are drawn together.
    A single document says nothing about the spread, and gives NaN.
    """
    if len(totals) < 2:
        return np.nan, np.nan
    generator = np.random.default_rng(SEED)
    scores = []
    for _ in range(RESAMPLES // _BATCH):
        drawn = generator.integers(len(totals), size=(_BATCH, len(totals)))
        scores.append(totals[drawn].sum(axis=1) / questions[drawn].sum(axis=1))
    low, high = np.quantile(np.concatenate(scores), [0.025, 0.975])
    return float(low), float(high)
