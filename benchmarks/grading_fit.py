"""Fits the grader's weights. `python -m benchmarks.grading_fit` writes the file that ships."""

import json
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from benchmarks import grading_data
from benchmarks.grading_data import Judged, Sets, as_judged, is_three_way
from qaeval.grading import pretrained, weights
from qaeval.grading.evidence import Evidence
from qaeval.grading.grader import suggest
from qaeval.grading.verdicts import RULES
from qaeval.grading.weights import AGREEMENT, Weights

FITTED = ("nq301", "evouna-nq-short", "evouna-tq-short", "sas-squad", "chen2019-narrativeqa", "chen2019-mcscript")
"""Not efficientqa, whose raters often reject the gold answer itself, nor beetle, whose answers are explanations."""
LENIENT = "nq301"
"""Its judges pass many answers that have nothing to do with the reference, as a study's marker would not. So it gets an
intercept of its own, and no say in how far a mark of 0 for a different fact can be trusted."""
_ROWS_PER_SET = 500
"""Each set weighs as much as this many rows."""
_REGULARISATION = 0.03
_FEWEST_TO_SETTLE = 30
_NEVER = 2.0


def fit(sets: Sets) -> Weights:
    three_way = {name: [row for row in rows if row.human < 1] for name, rows in sets.items() if is_three_way(rows)}
    # The three-way sets rate likeness, and their 0.5 holds many answers that a marker would pass.
    two_way = {name: rows for name, rows in sets.items() if name not in three_way}
    correct, partly = _regression(two_way, lambda human: human == 1), _regression(three_way, lambda human: human == 0.5)
    fitted = _with_thresholds(Weights(_rule_confidences(sets), correct, partly, 0.5, 0.5, _NEVER, _NEVER), sets)
    # No regression settles a 1: that is for answers which are surely the same.
    return replace(fitted, settle_wrong_from=_settling(fitted, sets))


def kappa(human: np.ndarray, marks: np.ndarray) -> float:
    """Cohen's. scikit-learn's is the same, and too slow for a grid of thresholds."""
    by_chance = sum(np.mean(human == mark) * np.mean(marks == mark) for mark in (0, 0.5, 1))
    return float((np.mean(human == marks) - by_chance) / (1 - by_chance))


def _open(rows: Sequence[Judged]) -> list[tuple[Evidence, float]]:
    """The rows that no rule decides."""
    return [(row.found, row.human) for row in rows if isinstance(row.found, Evidence) and not row.found.rule]


def _regression(sets: Sets, label: Callable[[float], bool]) -> dict[str, float]:
    rows, labels, shares = [], [], []
    for name, cases in ((name, _open(rows)) for name, rows in sets.items()):
        for found, human in cases:
            rows.append([name == LENIENT, *found.features.values()])
            labels.append(label(human))
            shares.append(_ROWS_PER_SET / len(cases))
    scaler = StandardScaler().fit(rows)
    model = LogisticRegression(C=_REGULARISATION, max_iter=1000).fit(scaler.transform(rows), labels, shares)
    slopes = model.coef_[0] / scaler.scale_
    named = {"intercept": model.intercept_[0] - slopes @ scaler.mean_} | dict(
        zip(found.features, slopes[1:], strict=True)
    )
    return {name: round(float(value), 4) for name, value in named.items()}


def _rule_confidences(sets: Sets) -> dict[str, float]:
    """How often people agree with each rule, with one agreement and one disagreement added (Laplace's rule)."""
    agreed: dict[str, list[bool]] = {name: [True, False] for name in (*(rule.name for rule in RULES), "doubted")}
    for name, rows in sets.items():
        three_way = is_three_way(rows)
        for row in rows:
            if isinstance(row.found, Evidence) and (rule := row.found.rule):
                excused = (name == LENIENT and rule.name.startswith("wrong")) or (rule.mark == 0.5 and not three_way)
                agreed[weights.rule_key(row.found)] += [] if excused else [rule.mark == row.human]
    return {name: round(float(np.mean(each)), 3) for name, each in agreed.items()}


def _with_thresholds(fitted: Weights, sets: Sets) -> Weights:
    """Those with the best mean kappa on the answers that are no exact match: for 1 on two-way sets, then for 0.5."""
    for name, three_way in (("correct_from", False), ("partly_from", True)):
        cases = [
            [row for row in rows if isinstance(row.found, Evidence)]
            for rows in sets.values()
            if is_three_way(rows) == three_way
        ]
        cuts: list[Any] = [{name: step / 20} for step in range(2, 15)]
        fitted = max((replace(fitted, **cut) for cut in cuts), key=partial(_mean_kappa, cases))
    return fitted


def _mean_kappa(sets: Sequence[Sequence[Judged]], fitted: Weights) -> float:
    tables = (np.array([(row.human, suggest(row.found, fitted).mark) for row in rows]).T for rows in sets)
    return float(np.mean([kappa(human, as_judged(human, marks)) for human, marks in tables]))


def _settling(fitted: Weights, sets: Sets) -> float:
    """The lowest confidence, of 95% or more, above which enough suggestions of 0 did agree that often."""
    cases = [
        (decided[1], human == 0)
        for name, rows in sets.items()
        for found, human in _open(rows)
        if (decided := fitted.decide(found))[0] == 0 and name != LENIENT
    ]
    for lowest in np.arange(round(100 * AGREEMENT), 100) / 100:
        agreed = [agrees for confidence, agrees in cases if confidence >= lowest]
        if len(agreed) >= _FEWEST_TO_SETTLE and np.mean(agreed) >= AGREEMENT:
            return float(lowest)
    return _NEVER


def fit_without(name: str, sets: Sets) -> Weights:
    """Leaves out a set, and every row elsewhere that shares one of its questions."""
    asked = {row.question for row in sets[name]} - {""}
    others = (other for other in FITTED if other != name)
    return fit({other: [row for row in sets[other] if row.question not in asked] for other in others})


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.grading_fit", description=f"Writes {weights.FILE}.")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="see docs/figures.md")
    data = parser.parse_args().data
    scorers = {weights.RULES_ONLY: None, **{name: grading_data.CachedScorer(name) for name in pretrained.choice()[1]}}
    fitted = json.loads(weights.FILE.read_text())
    for kind, scorer in scorers.items():
        revisions = scorer.revisions if scorer else {}
        fitted[kind] = asdict(replace(fit(grading_data.read(data, FITTED, scorer)), revisions=revisions))
    for each in fitted.values():  # A model that QAEVAL_GRADER leaves out keeps its regressions.
        each["rules"] = fitted[weights.RULES_ONLY]["rules"]
    weights.FILE.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
