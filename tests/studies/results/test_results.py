"""The exported tables against sums worked out here in exact fractions, without pandas."""

import random
from collections import defaultdict
from fractions import Fraction
from statistics import mean

import pytest

from qaeval.models import Study
from tests.support.factories import SYSTEMS, answer_row, document_rows, draft, load, question_rows, table

pytestmark = pytest.mark.django_db


def mean_of_question_means(rows, unmarked_as=None):
    by_question = defaultdict(list)
    for row in rows:
        mark = unmarked_as if row["mark"] is None else row["mark"]
        if mark is not None:
            by_question[row["document"], row["question"]].append(Fraction(mark))
    return mean(map(mean, by_question.values())) if by_question else None


def number(cell):
    return None if cell == "" else pytest.approx(float(cell), abs=1e-11)


@pytest.mark.parametrize("marks", [(0, 0.5, 1), (0, 0.5, 1, None)])
def test_the_tables_match_an_independent_calculation_with_uneven_workers(marks):
    chance, study = random.Random(1), draft(documents=6, systems=3)
    extra = [{"document": "d0", "question": f"Extra {n}?", "answer": "x"} for n in range(3)]
    load("study", "questions", extra)
    rows = [
        answer_row(
            f"{system}-{n}",
            f"guess {chance.random()}",
            chance.choice(marks),
            system=system,
            document=question["document"],
            question=question["question"],
            counted=n != 3,
        )
        for system in SYSTEMS[:3]
        for question in question_rows(6) + extra
        for n in range(chance.randint(1, 7))
    ]
    load("study", "answers", rows)

    for name, keys, size in [
        ("scores", ["system"], 3),
        ("document-scores", ["system", "document"], 18),
        ("question-scores", ["system", "document", "question"], 45),
    ]:
        exported = table(study, name)
        assert len(exported) == size
        for row in exported:
            own = [r for r in rows if r["counted"] and all(r[key] == row[key] for key in keys)]
            assert mean_of_question_means(own) == number(row["score"])
            assert mean_of_question_means(own, 0) == number(row["bound_low"])
            assert mean_of_question_means(own, 1) == number(row["bound_high"])
            assert (int(row["answers"]), int(row["unmarked"])) == (len(own), sum(r["mark"] is None for r in own))
            assert row["provisional"] == ("true" if None in marks else "false")
    for row in table(study, "scores"):
        assert 0 <= float(row["ci_low"]) < float(row["score"]) < float(row["ci_high"]) <= 1


def test_a_system_without_marks_has_no_score_rather_than_0():
    study = draft()
    assert [row["score"] for row in table(study, "scores")] == ["", ""]
    assert table(study, "document-scores") == table(study, "question-scores") == []
    load("study", "answers", [answer_row("w", "someone")])
    first, second = table(study, "scores")
    assert list(first)[:7] == ["system", "score", "ci_low", "ci_high", "answers", "unmarked", "words"]
    assert (first["score"], first["unmarked"], first["words"], second["answers"]) == ("", "1", "6", "0")


def test_the_score_table_has_the_mean_rouge_of_the_documents_with_a_gold_summary():
    documents = document_rows(3)
    documents[2]["highlights"] = ""
    load("study", "documents", documents)
    texts = ["Ada opens red mill 0", "Nothing alike", "Ada"]
    load("study", "summaries", [{"id": f"d{n}", "system": "s", "summary": t} for n, t in enumerate(texts)])
    [row] = table(Study.objects.get(), "scores")
    assert (row["rouge1"], row["rouge2"], row["rougeLsum"]) == ("0.5", "0.5", "0.5")
    assert "ROUGE leaves out 1 document" in row["notes"]
