"""The smallest difference between two systems that a design can detect."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
import pandas as pd

from qaeval.analysis import worker_effects
from qaeval.analysis.comparisons import LEVEL
from qaeval.analysis.estimates import FEWEST_DOCUMENTS
from qaeval.analysis.sample import Sample, combine, means, parent

POWER = 0.8
FEWEST_PILOT_DOCUMENTS = 5
ASSUMED = {"summary": 0.15, "question": 0.25, "task": 0.10, "answer": 0.30, "liking": 0.05}
"""Standard deviations on the scale of marks: of a system on a document and on a question, and of a worker on a task,
on an answer and on a system. They are guesses, not measurements."""


@dataclass(frozen=True)
class Variances:
    """Of a document's score. What a document adds to all systems alike cancels in a paired test, and is left out."""

    summary: float
    """Between summaries, as endless workers would score them. Only more documents average it away."""
    task: float
    """Between the workers on one summary."""
    liking: float = 0.0
    """The part of that which is a worker's liking for one system. Only more people average it away."""

    @classmethod
    def assumed(cls, questions_per_document: float) -> "Variances":
        return cls(
            ASSUMED["summary"] ** 2 + ASSUMED["question"] ** 2 / questions_per_document,
            ASSUMED["task"] ** 2 + ASSUMED["answer"] ** 2 / questions_per_document,
            ASSUMED["liking"] ** 2,
        )

    @classmethod
    def of_pilot(cls, answers: pd.DataFrame) -> "Variances | None":
        """From the documents that all systems have. None without two systems, two workers and a few documents."""
        sample = Sample(answers)
        if len(sample.systems) < 2:
            return None
        tasks, summary = means(sample.task, sample.mark), parent(sample.task, sample.summary)
        scores, sizes = means(summary, tasks), np.bincount(summary)
        grid = np.full((len(sample.systems), sample.documents), np.nan)
        grid[parent(sample.summary, sample.system), parent(sample.summary, sample.document)] = scores
        grid = grid[:, ~np.isnan(grid).any(axis=0)]
        if grid.shape[1] < FEWEST_PILOT_DOCUMENTS or sizes.max() < 2:
            return None
        task = float(((tasks - scores[summary]) ** 2).sum() / (sizes - 1).sum())
        interaction = grid - grid.mean(axis=0) - grid.mean(axis=1, keepdims=True) + grid.mean()
        square = float((interaction**2).sum() / ((grid.shape[0] - 1) * (grid.shape[1] - 1)))
        if square + task < 1e-12:
            return None
        return cls(max(square - task * float((1 / sizes).mean()), 0), task, _liking(sample))


def _liking(sample: Sample) -> float:
    """A worker's covariance on one system, less that across two. It is assumed where the pilot can't tell."""
    tasks, every = worker_effects.Tasks(sample), np.ones(len(sample.systems))
    within, overall = tasks.covariance(every, apart=True), tasks.covariance(every)
    same, pairs = (float(n @ (n - 1)) for n in map(np.bincount, (combine(tasks.system, tasks.worker), tasks.worker)))
    if not (within and overall) or same > 0.9 * pairs:
        return ASSUMED["liking"] ** 2
    return max(within.share - overall.share, 0) / (1 - same / pairs)


def detectable(variances: Variances, documents: int, workers: int, pairs: int = 1, people: int = 0) -> float | None:
    """At 80% power. With several `pairs`, it is for the strictest step of Holm's correction.

    `people` share the tasks, and by default each does one. None if no difference up to 1 is large enough.
    """
    from scipy.special import nctdtrinc, stdtrit

    if documents < FEWEST_DOCUMENTS:
        return None
    tasks, freedom = documents * workers, documents - 1.0
    variance = by_document = 2 * (variances.summary + variances.task / workers) / documents
    if 1 < people < tasks:
        variance += (by_people := 2 * variances.liking * (1 / people - 1 / tasks))
        mean_square = by_people + 2 * variances.task / tasks
        freedom = variance**2 / (by_document**2 / freedom + mean_square**2 / (people - 1))  # Satterthwaite
    difference = float(nctdtrinc(freedom, 1 - POWER, stdtrit(freedom, 1 - LEVEL / pairs / 2))) * sqrt(variance)
    return difference if 0 < difference <= 1 else None
