"""Marks drawn from a known model, with effects of documents, questions, summaries and workers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

CROWDS = {
    "balanced": "a Latin square, as qaeval assigns",
    "uneven": "a pool in which a few do most of the work",
    "panels": "each system has its own workers",
    "single": "each worker does one task",
}
_HALF = 0.4
"""An answer whose latent value lies within this of 0 is marked 0.5."""


@dataclass(frozen=True)
class World:
    """Standard deviations on the logit scale."""

    document: float = 0.7
    question: float = 1.0
    summary: float = 0.7
    summary_question: float = 1.0
    worker: float = 0.7
    liking: float = 0.0
    """Of a worker for a system."""

    def true_score(self, level: float) -> float:
        """Over all documents and workers that could have been drawn."""
        nodes, weights = np.polynomial.hermite_e.hermegauss(60)
        latent = level + np.linalg.norm(list(vars(self).values())) * nodes
        return float(weights @ (expit(latent - _HALF) + expit(latent + _HALF)) / 2 / weights.sum())

    def answers(
        self,
        chance: np.random.Generator,
        levels: list[float],
        crowd: str,
        documents: int = 20,
        workers: int = 5,
        people: int = 0,
    ) -> pd.DataFrame:
        """Each document has 2 to 5 questions. System n has the logit `levels[n]`. More `people` work in shifts."""
        systems, of_question = len(levels), np.repeat(np.arange(documents), chance.integers(2, 6, documents))
        system, question, turn = np.indices((systems, len(of_question), workers)).reshape(3, -1)
        document = of_question[question]
        seating = _seating(chance, crowd, documents, systems * workers, workers)
        if people:
            shifts = min(people // (systems * workers), documents)
            seating = seating + systems * workers * (np.arange(documents) * shifts // documents)[:, None]
        worker = seating[document, system * workers + turn]
        latent = (
            np.array(levels)[system]
            + chance.normal(0, self.document, documents)[document]
            + chance.normal(0, self.question, len(of_question))[question]
            + chance.normal(0, self.summary, (systems, documents))[system, document]
            + chance.normal(0, self.summary_question, (systems, len(of_question)))[system, question]
            + chance.normal(0, self.worker, seating.max() + 1)[worker]
            + chance.logistic(size=len(system))
        )
        if self.liking:
            latent += chance.normal(0, self.liking, (seating.max() + 1, systems))[worker, system]
        names = np.array([f"s{n}" for n in range(systems)])[system]
        mark = (latent > -_HALF) / 2 + (latent > _HALF) / 2
        return pd.DataFrame(
            {"system": names, "document": document, "question": question, "worker": worker, "mark": mark}
        )


def _seating(chance: np.random.Generator, crowd: str, documents: int, seats: int, workers: int) -> np.ndarray:
    """Documents by seats: who sits there. Nobody has two seats on a document."""
    document, seat = np.indices((documents, seats))
    if crowd == "uneven":
        keenness = 1 / np.arange(1, 4 * seats + 1)
        drawn = (chance.choice(4 * seats, seats, False, keenness / keenness.sum()) for _ in range(documents))
        return np.stack([chance.permutation(row) for row in drawn])
    return {"balanced": (seat + document * workers) % seats, "panels": seat, "single": document * seats + seat}[crowd]
