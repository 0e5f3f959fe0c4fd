"""How much of the marks is the worker's own doing, carried from one task to the next."""

from dataclasses import dataclass

import numpy as np

from qaeval.analysis.sample import Codes, Floats, Sample, combine, means, parent, sums


@dataclass(frozen=True)
class Covariance:
    share: float
    """The mean covariance between two tasks by one worker, each taken with its system's sign."""
    ceiling: float
    """`share` before the noise was taken off. The estimate is as uncertain as a mean square of this size."""
    freedom: float


class Tasks:
    """How each task differs from the others on its summary."""

    def __init__(self, sample: Sample) -> None:
        self.system, self.worker = parent(sample.task, sample.system), parent(sample.task, sample.worker)
        summary, marks = parent(sample.task, sample.summary), means(sample.task, sample.mark)
        shared = np.isin(self.system, self.system[np.bincount(summary)[summary] > 1])
        # With one worker on each summary, a system's workers can be compared only across its documents.
        self.group = combine(self.system, np.where(shared, summary, 0))
        tasks = np.where(shared, means(sample.task, sample.mark - sample.scores.flat[sample.cell]), marks)
        self.residuals = tasks - means(self.group, tasks)[self.group]

    def covariance(self, signs: Floats, apart: bool = False) -> Covariance | None:
        """By the method of moments, for the systems that have a sign. None if nothing tells.

        For a difference, what a worker adds to both systems cancels, and their liking for one of the two remains.
        With `apart`, a worker is taken to be another person on each system.
        """
        used = signs[self.system] != 0
        group, residuals, sign = self.group[used], self.residuals[used], signs[self.system[used]]
        worker = (combine(self.system, self.worker) if apart else self.worker)[used]
        sizes = np.bincount(group)
        free, squares = float((1 - 1 / sizes[group]).sum()), float(residuals @ residuals)
        if squares < 1e-18:
            return Covariance(0, 0, np.inf) if free and np.ptp(worker) else None

        # With Z the tasks-by-workers matrix of signs and M the centring within groups, A = Z'MZ. The expected squares
        # of Z'r and of r are then linear in the workers' variance and the noise, with tr(A) and tr(AA) as coefficients.
        trace, square = _traces(group, worker, sign, sizes)
        if trace < 1e-6 or (determinant := square - trace**2 / free) < 1e-6:
            return None
        between = float((sums(worker, sign * residuals) ** 2).sum())
        return Covariance((between - trace * squares / free) / determinant, between / determinant, trace**2 / square)


def _traces(group: Codes, worker: Codes, sign: Floats, sizes: Codes) -> tuple[float, float]:
    from scipy import sparse

    tasks = np.bincount(worker).astype(float)
    scaled = sparse.csr_array((sign * sizes[group] ** -0.5, (group, worker)))
    taken = scaled.power(2).sum(axis=0)
    gram = scaled.T @ scaled if scaled.shape[1] < scaled.shape[0] else scaled @ scaled.T
    return float((tasks - taken).sum()), float((tasks**2).sum() - 2 * tasks @ taken + gram.power(2).sum())
