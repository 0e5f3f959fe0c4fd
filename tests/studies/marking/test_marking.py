import pytest

from qaeval.errors import QaevalError
from qaeval.models import AnswerGroup, Question
from qaeval.studies.marking import amendments, marking, marking_facts
from tests.support.factories import answer, claim, launched, table

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    study = launched(documents=1, systems=2, workers=2)
    for worker, who in {"a": "A woman", "b": "woman.", "c": "ADA"}.items():
        answer(claim(study, worker), who, "red")
    return study


def marks(study):
    return [(row["mark"], row["marked_by"]) for row in table(study, "answers") if row["question"].startswith("Who")]


def test_identical_answers_are_marked_once_across_systems_and_time(study):
    assert marking.progress(study).unmarked == 1
    marking.mark_as_person(study, AnswerGroup.objects.get(text="A woman"), 0.5, "marker")
    answer(claim(study, "d"), "the Woman", "red")
    assert marks(study) == [("0.5", "person"), ("0.5", "person"), ("1", "rule"), ("0.5", "person")]
    assert marking.next_question_id(study) is None


def test_a_person_overrules_a_rule_and_the_history_stays(study):
    group = AnswerGroup.objects.get(text="ADA")
    marking.mark_as_person(study, group, 0, "marker")
    assert marks(study)[2] == ("0", "person")
    marking.mark_as_person(study, group, None, "marker")
    assert marks(study)[2] == ("1", "rule")
    history = [
        (row["mark"], row["marked_by"], row["marker"]) for row in table(study, "marks") if row["answer"] == "ADA"
    ]
    assert history == [("1", "rule", ""), ("0", "person", "marker"), ("", "person", "marker")]


def test_a_mark_off_the_scale_is_refused(study):
    with pytest.raises(QaevalError):
        marking.mark_as_person(study, AnswerGroup.objects.first(), 0.7, "marker")


def test_an_accepted_answer_marks_earlier_answers_and_is_reported(study):
    amendments.accept_answer(Question.objects.first(), "woman", "researcher")
    assert marks(study) == [("1", "rule")] * 3
    assert "1 amendment" in table(study, "scores")[0]["notes"]
    assert 'Accepted "woman"' in table(study, "log")[-1]["event"]


def test_a_void_question_leaves_every_score_and_is_reported(study):
    amendments.void(Question.objects.first(), "ambiguous", "researcher")
    assert {(row["questions"], row["unmarked"]) for row in table(study, "scores")} == {("1", "0")}
    assert "1 question voided" in table(study, "scores")[0]["notes"]
    assert len(table(study, "answers")) == 6


def test_a_second_marker_is_blind_and_changes_no_score_until_someone_settles(study):
    group = AnswerGroup.objects.get(text="A woman")
    marking.mark_as_person(study, group, 0.5, "first")
    assert marking.cards(group.question, "second", "first") == []
    assert marking.cards(group.question, "second", "other") == [marking.Card(group.pk, "A woman", 2)]
    with pytest.raises(QaevalError, match="someone else"):
        marking.mark_as_person(study, group, 0, "first", "second")

    marking.mark_as_person(study, group, 0, "other", "second")
    assert marks(study)[0] == ("0.5", "person")
    assert "1 disagreement" in table(study, "scores")[0]["notes"]
    assert marking.cards(group.question, "settling")[0].disagreement == (("first", 0.5), ("other", 0))

    marking.mark_as_person(study, group, 0, "other", "settling")
    agreement = marking_facts.agreement(study)
    assert (marks(study)[0][0], agreement.differed, agreement.unsettled) == ("0", 1, 0)
    marking.mark_as_person(study, group, None, "other", "settling")
    assert (marks(study)[0][0], marking.progress(study, "settling").unmarked) == ("0.5", 1)
