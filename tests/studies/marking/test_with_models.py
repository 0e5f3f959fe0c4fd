"""A whole study's marking with the pretrained grader."""

import os

import pytest
from django.core.management import call_command

from qaeval.studies.marking import marking_facts, sample_facts
from qaeval.studies.publishing import methods
from qaeval.studies.results.findings import Findings
from tests.support.factories import SYSTEMS, answer_row, draft, load, table

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(not os.environ.get("QAEVAL_TEST_GRADER"), reason="QAEVAL_TEST_GRADER names no folder of models"),
]
ANSWERS = {
    "alphasum": {"red": 1, "a deep shade of crimson": 1, "it is scarlet": 1, "no idea": 0},
    "betasum": {"blue": 0, "made of wood": 0, "cherry coloured": 1, "not stated": 0},
}


def mark_what_waits(study):
    truth = ANSWERS["alphasum"] | ANSWERS["betasum"]
    return load("study", "marks", [row | {"mark": truth[row["answer"]]} for row in table(study, "to-mark")]).added


def test_suggestions_the_audit_and_a_sample(monkeypatch):
    monkeypatch.setenv("QAEVAL_GRADER", os.environ["QAEVAL_TEST_GRADER"])
    rows = [
        answer_row(
            f"{system} {number} {text}", text, document=f"d{number}", system=system, question="What colour is it?"
        )
        for number in range(6)
        for system in SYSTEMS[:2]
        for text in ANSWERS[system]
    ]
    study = draft(documents=6, workers=4)
    load("study", "answers", rows)

    call_command("suggest", "study", "--marking", "sample", "--decisions", "18", "--seed", "1")
    assert mark_what_waits(study) == 18
    scores = table(study, "scores")
    assert [float(row["score"]) for row in scores] == pytest.approx([0.75, 0.25], abs=0.2)
    assert "model" in {row["marked_by"] for row in table(study, "answers")}
    [grader] = sample_facts.of(study).graders
    assert "MiniLM" in grader and grader in scores[0]["signature"] and grader in methods.paragraph(Findings(study))

    call_command("suggest", "study", "--marking", "assisted")
    mark_what_waits(study)
    audit = marking_facts.audit(study)
    assert 0 < audit.agreed == audit.checked == audit.drawn
    assert [row["score"] for row in table(study, "scores")] == ["0.75", "0.25"]
