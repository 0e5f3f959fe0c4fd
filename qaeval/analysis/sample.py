"""Marked answers as arrays, which is the form that intervals and tests work on."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]


class Sample:
    """Built from one row per answer: `system`, `document`, `question`, `mark`, and `worker` if it is known.

    Unmarked answers are dropped. `system`, `question` and `worker` hold a code for each answer that remains.
    """

    def __init__(self, answers: pd.DataFrame) -> None:
        marked = answers[answers["mark"].notna()]
        self.mark: Floats = marked["mark"].to_numpy(float)
        self.system, names = pd.factorize(marked["system"], sort=True)
        self.systems: list[str] = list(names)
        self.document, documents = pd.factorize(marked["document"], sort=True)
        self.documents = len(documents)
        self.question = combine(self.document, pd.factorize(marked["question"], sort=True)[0])
        self.cell = self.system * self.questions + self.question
        if "worker" in marked:
            self.worker: Codes = pd.factorize(marked["worker"])[0]
        else:  # Then nobody is taken to have read two summaries.
            turn = pd.Series(self.cell).groupby(self.cell).cumcount().to_numpy().astype(np.intp)
            self.worker = combine(self.summary, turn)

    @cached_property
    def questions(self) -> int:
        return int(self.question.max(initial=-1)) + 1

    @cached_property
    def summary(self) -> Codes:
        return combine(self.system, self.document)

    @cached_property
    def task(self) -> Codes:
        return combine(self.summary, self.worker)

    @cached_property
    def visit(self) -> Codes:
        """A worker on a document. It differs from `task` only where an imported worker read two of its summaries."""
        return combine(self.document, self.worker)

    @cached_property
    def document_of_question(self) -> Codes:
        return parent(self.question, self.document)

    @cached_property
    def counts(self) -> Floats:
        """Systems by questions: the number of marked answers."""
        return self._by_cell(np.ones(len(self.mark)))

    @cached_property
    def scores(self) -> Floats:
        """Systems by questions: the mean mark, or NaN."""
        return self._by_cell(self.mark) / np.where(self.counts, self.counts, np.nan)

    def _by_cell(self, values: Floats) -> Floats:
        shape = (len(self.systems), self.questions)
        return sums(self.cell, values, shape[0] * shape[1]).reshape(shape)


def combine(first: Codes, second: Codes) -> Codes:
    """A code from 0 upwards for each distinct pair."""
    return np.unique(first * (second.max(initial=0) + 1) + second, return_inverse=True)[1]


def parent(child: Codes, of: Codes) -> Codes:
    """For each code in `child`, the code in `of` that it lies within."""
    found = np.zeros(child.max(initial=-1) + 1, np.intp)
    found[child] = of
    return found


def sums(codes: Codes, values: Floats, size: int = 0) -> Floats:
    return np.bincount(codes, values, size).astype(float)


def means(codes: Codes, values: Floats) -> Floats:
    return sums(codes, values) / np.bincount(codes)
