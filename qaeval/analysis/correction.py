"""Correcting the grader by a marked sample: the difference estimator, or prediction-powered inference.

Besides the usual columns, each answer has its `group`, and `judged`, which is false if its mark is the grader's or
missing. Where the group could be drawn, it has a `chance`, whether it was `drawn`, and the `suggestion` and
`confidence` that the grader gave before the draw. docs/results.md gives the method.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from qaeval.analysis import drawing
from qaeval.analysis.sample import Floats

_PENALTIES = {"level": 4.0, "expected": 0.6, "company": 1.0, "size": 10.0}
_SYSTEM_PENALTY = 8.0
"""Each is about as many marks as it takes for the sample to count as much as the belief that the grader is right."""
_BY_ACCIDENT = 1e-3


@dataclass(frozen=True)
class Correction:
    answers: pd.DataFrame

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Those that could be drawn. `done` is 1 for a drawn one that has its mark."""
        firsts = {name: (name, "first") for name in ("document", "chance", "drawn", "suggestion", "confidence")}
        groups = self._open.groupby("group").agg(
            **firsts, mark=("mark", "mean"), judged=("judged", "all"), size=("group", "size")
        )
        return groups.assign(done=groups["drawn"] & groups["judged"])

    @cached_property
    def reached(self) -> pd.Series:
        """Each group's chance. While some of the sample is unmarked, the rest stands for it."""
        done, drawn = self.groups["done"].sum(), self.groups["drawn"].sum()
        return self.groups["chance"] * (done / drawn if done else 1)

    @cached_property
    def predictions(self) -> pd.Series:
        """The grader's marks, recalibrated by ridge regression on the sample.

        A group's own document is left out of the fit. So its prediction doesn't depend on whether it was drawn, and
        a poor fit costs precision but brings no bias.
        """
        groups, features = self.groups, self._features()
        expected = drawing.expected_mark(groups["suggestion"].to_numpy(float), groups["confidence"].to_numpy(float))
        x = features.assign(expected=expected - 0.5).to_numpy(float)
        penalties = np.diag([_PENALTIES.get(name, _SYSTEM_PENALTY) for name in features.columns])
        done, document = groups["done"].to_numpy(bool), pd.factorize(groups["document"])[0]
        squares, products = np.zeros((document.max() + 1, *penalties.shape)), np.zeros((document.max() + 1, x.shape[1]))
        np.add.at(squares, document[done], x[done, :, None] * x[done, None, :])
        np.add.at(products, document[done], x[done] * (groups["mark"].to_numpy(float) - expected)[done, None])
        fits = np.linalg.solve(squares.sum(axis=0) - squares + penalties, (products.sum(axis=0) - products)[..., None])
        return pd.Series(np.clip(expected + (x * fits[document, :, 0]).sum(axis=1), 0, 1), groups.index)

    @cached_property
    def marks(self) -> pd.Series:
        """For each answer, a number whose mean over all possible draws is the mark that a person would give.

        A mark outside the sample is left out, since people look where they expect errors, and the sample already
        stands for those. It counts once its whole document or system is marked, and through `bounded`.
        """
        marks, rows = self.answers["mark"].astype(float), self._open
        if rows.empty:
            return marks
        group = rows["group"]
        predicted, done = group.map(self.predictions), group.map(self.groups["done"])
        estimated = predicted + (rows["mark"] - predicted).where(done, 0) / group.map(self.reached)
        return estimated[~self._complete].reindex(marks.index).fillna(marks)

    def sampling_variances(self, chance: pd.Series) -> pd.Series:
        """By system: what marking only a sample adds to the variance of its score, if the groups had these chances."""
        done = self.groups[self.groups["done"]]
        each = (done["mark"] - self.predictions) ** 2 * (1 / chance - 1) / self.reached
        rows = self._open[~self._complete]
        load = drawing.loads(self.answers)[rows.index].groupby([rows["system"], rows["group"]]).sum()
        found = load**2 * each.reindex(load.index.get_level_values("group")).fillna(0).to_numpy()
        return found.groupby(level="system").sum().reindex(self.answers["system"].unique(), fill_value=0.0)

    @cached_property
    def _open(self) -> pd.DataFrame:
        return self.answers[self.answers["chance"].notna()]

    @cached_property
    def _complete(self) -> pd.Series:
        """Of the answers that could be drawn, those that need no estimate.

        A small document doesn't qualify, since it may be complete only because of what the draw picked.
        """
        rows, groups = self._open, self.groups
        by_accident = groups["chance"].groupby(groups["document"]).prod()
        documents = groups["judged"].groupby(groups["document"]).all() & (by_accident < _BY_ACCIDENT)
        return rows["judged"].groupby(rows["system"]).transform("all") | rows["document"].map(documents)

    def _features(self) -> pd.DataFrame:
        """`company` is how the answers with known marks did on the same summary and question."""
        answers, rows = self.answers, self._open
        known = (2 * answers["mark"].astype(float) - 1).where(answers["chance"].isna(), 0).fillna(0)
        company = known.groupby([answers[name] for name in ("system", "document", "question")]).transform("mean")
        systems = pd.get_dummies(rows["system"], prefix="system", dtype=float).groupby(rows["group"]).mean()
        company = company[rows.index].groupby(rows["group"]).mean()
        return systems.assign(level=1.0, expected=0.0, company=company, size=np.log(self.groups["size"]))


def bounded(answers: pd.DataFrame) -> pd.DataFrame:
    """The answers with their `corrected` marks as `mark`, if they have any.

    A system's are shifted where its score would lie outside what the known marks allow.
    """
    if "corrected" not in answers:
        return answers
    rows = answers[answers["corrected"].notna()]
    load, known = drawing.loads(rows), rows["mark"].where(rows["judged"])

    def scores(marks: pd.Series) -> Floats:
        return (marks * load).groupby(rows["system"]).transform("sum").to_numpy(float)

    score = scores(rows["corrected"])
    shift = np.clip(score, scores(known.fillna(0)), scores(known.fillna(1))) - score
    return rows.assign(mark=rows["corrected"] + shift)
