"""Marking in a spreadsheet."""

import pytest

from qaeval.admin.base import page_url
from qaeval.errors import QaevalError
from qaeval.models import AnswerGroup, Mark
from qaeval.studies.core import roles
from qaeval.studies.lifecycle import configuration
from qaeval.studies.marking import marking, marking_facts, suggestions
from tests.studies.marking.test_suggestions import Grader
from tests.support.factories import answer_row, draft, load, parse_csv, table
from tests.support.tabs import Tab, file, researcher

pytestmark = pytest.mark.django_db
TEXTS = ["Ada", "", "=her", "=Her", "007", "7", "no. 1", "a woman"]


@pytest.fixture
def study():
    study = draft(documents=1)
    load("study", "answers", [answer_row(f"w{number}", text) for number, text in enumerate(TEXTS)])
    return study


def row(answer, mark, **more):
    return {"document": "d0", "question": "Who runs the mill?", "answer": answer, "mark": mark, **more}


def marks(study):
    return {row["answer"]: (row["mark"], row["marked_by"], row["marker"]) for row in table(study, "answers")}


def test_a_marker_downloads_what_waits_and_uploads_it_under_their_own_name(study):
    client = researcher("bob")
    roles.give(study, "bob", roles.Role.MARKER)
    text = client.get(page_url(study, "to_mark")).text
    assert [(r["gold_answer"], r["mark"]) for r in parse_csv(text)] == [("Ada", "")] * 5
    assert "sum" not in text
    filled = text.replace(",,x", ",0.5,x").replace("simulated", "marker")
    tab = Tab(client, page_url(study, "mark"))
    upload = next(button for button in tab.buttons() if button.get("value") == "upload")
    preview = tab.press(upload, {"file": file("marks.csv", filled)})
    assert "Marks: 5 added." in preview.text
    assert not Mark.objects.filter(source="person").exists()
    preview.press(next(button for button in preview.buttons() if button.get("value") == "confirm_upload"))
    assert list(marks(study).values())[2:] == [("0.5", "person", "bob")] * 6
    assert table(study, "to-mark") == []


def test_an_answer_that_a_spreadsheet_rewrote_is_found_by_its_code(study):
    queue = {r["answer"]: r for r in table(study, "to-mark")}
    load("study", "marks", [queue["007"] | {"answer": "7", "mark": 1}, queue["7"] | {"mark": 0}], actor="ann")
    assert (marks(study)["007"][0], marks(study)["7"][0]) == ("1", "0")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (row("a man", 1), 'row 2.*nobody gave the answer "a man"'),
        (row("A woman", 0), "row 2.*row 1 gives the same answer another mark"),
        (row("7", 2), "row 2.*must be 1, 0.5, 0 or empty"),
        (row("7", 1, question="Why?"), 'row 2.*no question "Why'),
        (row("7", 1, document="d9"), "row 2.*d9"),
    ],
)
def test_one_bad_row_loads_nothing(study, bad, message):
    with pytest.raises(QaevalError, match=message):
        load("study", "marks", [row("a woman", 1), bad])
    assert not Mark.objects.filter(source="person").exists()


def test_a_file_replaces_only_its_markers_marks_and_loading_it_again_changes_nothing(study):
    for text, marker in (("7", "ann"), ("007", "bob")):
        marking.mark_as_person(study, AnswerGroup.objects.get(text=text), 0, marker)
    rows = [row("7", 1), row("007", 1), row("a woman", 1), row("no. 1", ""), row("=her", 1, marked_by="model")]
    outcome = load("study", "marks", rows, actor="ann")
    assert str(outcome) == "Marks: 1 added, 1 changed, 3 skipped."
    assert any("bob marked otherwise" in warning for warning in outcome.warnings)
    assert str(load("study", "marks", rows, actor="ann")) == "Marks: 0 added, 2 unchanged, 3 skipped."
    assert [card.text for card in marking.cards(AnswerGroup.objects.first().question, "second", "bob")] == [
        "7",
        "a woman",
    ]


def test_in_an_assisted_study_the_file_holds_the_audit_without_telling_it_apart(study):
    suggestions.suggest(study, Grader())
    configuration.change(study, {"marking": "assisted"})
    queue = table(study, "to-mark")
    assert "no. 1" in [r["answer"] for r in queue]
    load("study", "marks", [r | {"mark": 1} for r in queue], actor="ann")
    assert marking_facts.audit(study) == marking_facts.Audit(drawn=1, checked=1, agreed=0)
