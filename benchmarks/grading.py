from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np

from benchmarks import grading_data, grading_speed
from benchmarks.common import print_table
from benchmarks.grading_data import SETS, Judged, Sets, as_judged
from benchmarks.grading_fit import fit_without, kappa
from qaeval.grading import grader, pretrained
from qaeval.grading.evidence import token_overlap

_FOLDS = 5
_HEADER = ["Rows", "Token F1's kappa", "Kappa", "95% interval", "Settled", "People agree", "Calibration error"]


def run(data: Path, most: int | None) -> None:
    print_table(["Rules only", *_HEADER], table(grading_data.read(data, SETS, None, most)))
    for name in pretrained.choice()[1]:
        try:
            sets = grading_data.read(data, SETS, grading_data.CachedScorer(name), most)
        except pretrained.Unavailable as why:
            print(f"\n{name} is not measured, because {why}.")
            continue
        print()
        print_table([name, *_HEADER], table(sets))
    print()
    grading_speed.run(data, most)


def table(sets: Sets) -> Iterator[list[object]]:
    for name, rows in sets.items():
        fitted = fit_without(name, sets)
        suggestions = [grader.suggest(row.found, fitted) for row in rows]
        human = np.array([row.human for row in rows])
        marks = as_judged(human, np.array([each.mark for each in suggestions]))
        settled = np.array([each.settled for each in suggestions])
        # A two-way set can't say whether a 0.5 is right.
        judged = [(s.confidence, s.mark == h) for s, h, m in zip(suggestions, human, marks, strict=True) if s.mark == m]
        yield [
            name,
            f"{len(rows):,}",
            f"{kappa(human, _by_token_f1(rows, human)):.2f}",
            f"{kappa(human, marks):.3f}",
            "{:.2f}-{:.2f}".format(*_interval(rows, human, marks)),
            f"{settled.mean():.1%}",
            f"{np.mean(marks[settled] == human[settled]):.1%}" if settled.any() else "",
            f"{_calibration_error(*np.array(judged).T):.3f}",
        ]


def _by_token_f1(rows: Sequence[Judged], human: np.ndarray) -> np.ndarray:
    """With thresholds chosen on the other folds of the same set, which the grader is not allowed."""
    scores = np.array([token_overlap(row.item.answer, row.item.accepted)[0] for row in rows])
    folds = _groups(rows) % _FOLDS
    cuts = combinations_with_replacement(np.arange(1, 21) / 20, 2)
    candidates = [as_judged(human, np.select([scores >= high, scores >= low], [1, 0.5])) for low, high in cuts]
    marks = np.zeros(len(rows))
    for held in (folds == fold for fold in range(_FOLDS)):
        marks[held] = candidates[np.argmax([kappa(human[~held], each[~held]) for each in candidates])][held]
    return marks


def _groups(rows: Sequence[Judged]) -> np.ndarray:
    return np.unique([row.question or row.item.accepted[0] for row in rows], return_inverse=True)[1]


def _interval(rows: Sequence[Judged], human: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Resamples whole questions."""
    groups, random = _groups(rows), np.random.default_rng(0)
    size = groups.max() + 1
    draws = (np.bincount(random.integers(size, size=size), minlength=size)[groups] for _ in range(1000))
    return np.percentile([kappa(human.repeat(times), marks.repeat(times)) for times in draws], [2.5, 97.5])


def _calibration_error(confidence: np.ndarray, agreed: np.ndarray) -> float:
    """The mean gap between confidence and agreement, over ten bins of equal width."""
    bins = np.minimum(10 * confidence, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - agreed)).sum() / len(bins))
