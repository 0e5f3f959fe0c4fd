"""A score is the mean over workers for each question, then the mean over questions.

Each function takes one row per counted answer, with the columns `system`, `document`, `question` and `mark`
(NaN where the answer is unmarked). Intervals also use `worker`, if it is there.
"""

import pandas as pd

from qaeval.analysis.estimates import Estimator
from qaeval.analysis.sample import Sample


def question_scores(answers: pd.DataFrame) -> pd.DataFrame:
    """One row per system and question. `bound_low` and `bound_high` take unmarked answers as 0 and as 1."""
    marks = answers["mark"].astype(float)
    return (
        answers.assign(mark=marks, low=marks.fillna(0), high=marks.fillna(1), missing=marks.isna())
        .groupby(["system", "document", "question"], as_index=False)
        .agg(
            score=("mark", "mean"),
            answers=("mark", "size"),
            unmarked=("missing", "sum"),
            bound_low=("low", "mean"),
            bound_high=("high", "mean"),
        )
    )


def document_scores(answers: pd.DataFrame) -> pd.DataFrame:
    """One row per system and document."""
    return _mean_over_questions(question_scores(answers), ["system", "document"])


def system_scores(answers: pd.DataFrame) -> pd.DataFrame:
    """One row per system, best first, with a 95% interval or a `message` that says why there is none."""
    table = _mean_over_questions(question_scores(answers), ["system"])
    estimates = list(map(Estimator(Sample(answers)).score, table["system"]))
    intervals = [estimate.score_interval for estimate in estimates]
    table = table.assign(
        ci_low=[low for low, _ in intervals],
        ci_high=[high for _, high in intervals],
        documents=[estimate.documents for estimate in estimates],
        message=[estimate.message for estimate in estimates],
    )
    return table.sort_values(["score", "system"], ascending=[False, True], ignore_index=True)


def _mean_over_questions(questions: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    return questions.groupby(by, as_index=False).agg(
        score=("score", "mean"),
        answers=("answers", "sum"),
        unmarked=("unmarked", "sum"),
        bound_low=("bound_low", "mean"),
        bound_high=("bound_high", "mean"),
        questions=("score", "count"),
    )
