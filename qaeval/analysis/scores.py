"""Scores by rule 6: the mean over workers for each question, then the mean over questions.

Each function takes one row per counted answer, with the columns `system`, `document`, `question` and `mark`
(NaN where the answer is unmarked).
"""

import pandas as pd

from qaeval.analysis.intervals import document_interval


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
    """One row per system, best first, with a 95% interval."""
    questions = question_scores(answers)
    table = _mean_over_questions(questions, ["system"])
    scored = questions.dropna(subset="score")
    intervals, documents = [], []
    for system in table["system"]:
        by_document = scored[scored["system"] == system].groupby("document")["score"]
        intervals.append(document_interval(by_document.sum().to_numpy(float), by_document.size().to_numpy(float)))
        documents.append(by_document.ngroups)
    table = table.assign(
        ci_low=[low for low, _ in intervals], ci_high=[high for _, high in intervals], documents=documents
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
