"""A score is the mean over workers for each question, then the mean over questions.

Each function takes one row per counted answer, with the columns `system`, `document`, `question` and `mark`
(NaN where the answer is unmarked). Intervals also use `worker`, if it is there. With sampled marking the rows have
`judged` and `corrected` too: systems' scores are then corrected, and the others use the grader's marks as they are.
"""

import pandas as pd

from qaeval.analysis import correction
from qaeval.analysis.estimates import Estimator
from qaeval.analysis.sample import Sample


def question_scores(answers: pd.DataFrame) -> pd.DataFrame:
    """One row per system and question. `bound_low` and `bound_high` take answers that aren't judged as 0 and 1."""
    marks = answers["mark"].astype(float)
    known = marks.where(answers["judged"]) if "judged" in answers else marks
    return (
        answers.assign(mark=marks, low=known.fillna(0), high=known.fillna(1), missing=marks.isna())
        .assign(guessed=marks.notna() & known.isna())
        .groupby(["system", "document", "question"], as_index=False)
        .agg(
            score=("mark", "mean"),
            answers=("mark", "size"),
            unmarked=("missing", "sum"),
            by_grader=("guessed", "sum"),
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
    estimates = list(map(Estimator(Sample(correction.bounded(answers))).score, table["system"]))
    if "corrected" in answers:
        table["score"] = [min(max(estimate.value, 0.0), 1.0) for estimate in estimates]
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
        by_grader=("by_grader", "sum"),
        bound_low=("bound_low", "mean"),
        bound_high=("bound_high", "mean"),
        questions=("score", "count"),
    )
