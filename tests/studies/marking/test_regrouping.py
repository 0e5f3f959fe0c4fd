from contextlib import contextmanager
from unittest.mock import patch

import pytest

from qaeval.admin.base import page_url
from qaeval.grading.grader import Grader, Suggestion
from qaeval.grading.normalise import loosely
from qaeval.models import Answer, AnswerGroup, Mark, Question
from qaeval.studies.lifecycle import configuration
from qaeval.studies.marking import marking, regrouping, suggestions
from tests.support.factories import answer_row, draft, load, table

pytestmark = pytest.mark.django_db


class FirstGrader:
    """Settles every answer as right."""

    name, notice = "qaeval grader 1 (rules only)", ""

    def grade(self, items):
        return [Suggestion(1, 0.97, True, "rule", "the same words") for _ in items]


@contextmanager
def released_rules():
    with (
        patch("qaeval.studies.marking.grouping.normalise", loosely),
        patch("qaeval.grading.rules.normalise", loosely),
    ):
        yield


def give(*texts, mark=None):
    first = Answer.objects.count()
    load("study", "answers", [answer_row(f"w{n}", text, mark) for n, text in enumerate(texts, first)])


def stored(gold, *texts):
    study = draft(documents=1)
    Question.objects.filter(answer="Ada").update(answer=gold)
    with released_rules():
        give(*texts)
    return study


def marks():
    return list(Answer.objects.with_marks().order_by("pk").values_list("text", "mark"))


def test_a_study_that_todays_rules_agree_with_is_left_alone():
    study = stored("Ada", "Ada", "ada.", "Bob", "the bob", "", "Ada/Bob")
    events = study.events.count()
    assert (regrouping.notice(study), regrouping.update(study), study.events.count()) == ("", "", events)
    give("ADA", "Bob!", " ")
    assert AnswerGroup.objects.count() == 4


@pytest.mark.parametrize("texts", [("A*", "A", "a"), ("A", "A*", "a")])
def test_old_marks_stand_and_are_announced_until_the_update_which_is_logged(texts):
    study = stored("A*", *texts)
    assert regrouping.notice(study).startswith("2 answers are" if texts[0] == "A*" else "3 answers are")
    assert marks() == [(text, 1) for text in texts]
    assert marking.progress(study).unmarked == 0
    group = AnswerGroup.objects.get()
    said = regrouping.update(study, "Rae")
    assert dict(marks()) == {"A*": 1, "A": None, "a": None}
    assert Answer.objects.earliest("pk").group == group
    assert said.endswith("Marks changed: 2 answers from 1 to unmarked.")
    assert study.events.filter(actor="Rae").get().text == said
    assert marking.progress(study).unmarked == 1
    assert (regrouping.notice(study), regrouping.update(study)) == ("", "")
    give("A", "A*")
    assert AnswerGroup.objects.count() == 2


@pytest.mark.parametrize("texts", [("A*", "A"), ("A", "A*"), ("A",), ("A*",)])
def test_new_answers_get_todays_marks_and_change_no_old_ones(texts):
    study = stored("A*", *texts)
    give("A")
    give("A*", "a")
    assert marks() == [*((text, 1) for text in texts), ("A", None), ("A*", 1), ("a", None)]
    regrouping.update(study)
    assert set(marks()) == {("A", None), ("A*", 1), ("a", None)}
    assert regrouping.notice(study) == ""


def test_a_persons_marks_stay_with_the_wording_that_they_saw_and_a_files_with_its_answer():
    study = stored("C", "B*", "B")
    with released_rules():
        give("b", mark=0)
    group = AnswerGroup.objects.get()
    marking.mark_as_person(study, group, 0.5, "Rae")
    marking.mark_as_person(study, group, 1, "Sam", Mark.Round.SECOND)
    assert regrouping.notice(study).startswith("2 answers")
    assert regrouping.update(study).endswith("1 answer from 0.5 to 0, 1 answer from 0.5 to unmarked.")
    assert marks() == [("B*", 0.5), ("B", None), ("b", 0)]
    history = [(row["answer"], row["mark"], row["marker"]) for row in table(study, "marks")]
    assert history == [("B", "0", ""), ("B*", "0.5", "Rae"), ("B*", "1", "Sam")]


def test_the_scores_announce_old_marks_until_the_researcher_asks_for_suggestions(admin_client):
    study = stored("A*", "A*", "A", "Bob")
    assert "1 answer is grouped or marked by an earlier" in table(study, "scores")[0]["notes"]
    admin_client.post(page_url(study, "mark"), {"action": "suggest"})
    assert "earlier version" not in table(study, "scores")[0]["notes"]
    assert dict(marks())["A"] is None


def test_answers_that_a_file_or_a_person_has_marked_need_no_notice():
    study = stored("A*", "A")
    marking.mark_as_person(study, AnswerGroup.objects.get(), 0, "Rae")
    with released_rules():
        give("B", "B*", mark=0)
    assert regrouping.notice(study) == ""


def test_what_the_first_grader_wrongly_settled_is_withdrawn_and_suggested_again():
    study = stored("18 months", "18", "eighteen months")
    suggestions.suggest(study, FirstGrader())
    configuration.change(study, {"marking": "assisted"})
    give("18")
    assert marks() == [("18", 1), ("eighteen months", 1), ("18", None)]
    assert regrouping.notice(study).startswith("1 answer is")
    assert "withdrew 1 automatic mark" in regrouping.update(study)
    suggestions.suggest(study, Grader())
    assert marks() == [("18", None), ("eighteen months", 1), ("18", None)]
    assert not suggestions.missing(study).exists()
