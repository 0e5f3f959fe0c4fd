import pytest

from qaeval.grading.grader import Suggestion
from qaeval.models import AnswerGroup, Job, Question
from qaeval.studies.lifecycle import configuration
from qaeval.studies.marking import amendments, marking, marking_facts, suggestions
from tests.support.factories import answer_row, draft, load, table

pytestmark = pytest.mark.django_db


class Grader:
    """Sure that the numbered answers are wrong, and unsure of the others."""

    name, notice = "a test grader", ""

    def grade(self, items):
        return [
            Suggestion(0, 0.99, True, "model", "unlike") if "no." in i.answer else Suggestion(1, 0.6, False, "rule", "")
            for i in items
        ]


@pytest.fixture
def study():
    study = draft(documents=1)
    texts = ["Ada", "ada", "her", *(f"no. {number}" for number in range(50))]
    load("study", "answers", [answer_row(f"w{number}", text) for number, text in enumerate(texts)])
    suggestions.suggest(study, Grader())
    return study


def choose(study, mode):
    configuration.change(study, {"marking": mode})


def unmarked(study):
    return sum(int(row["unmarked"]) for row in table(study, "scores"))


def test_a_suggestion_is_no_mark_until_the_researcher_chooses_so(study):
    card = next(card for card in marking.cards(Question.objects.first()) if card.text == "no. 1")
    assert (card.mark, card.suggestion, card.confidence, unmarked(study)) == (None, 0, 0.99, 51)
    choose(study, "assisted")
    assert unmarked(study) == 1
    assert {row["marker"] for row in table(study, "answers") if row["marked_by"] == "model"} == {
        "grader: a test grader"
    }
    choose(study, "people")
    assert (unmarked(study), marking_facts.audit(study).drawn) == (51, 0)
    assert [row["mark"] for row in table(study, "marks") if row["answer"] == "no. 1"] == ["0", ""]


def test_the_audit_is_blind_and_a_persons_mark_wins(study):
    choose(study, "assisted")
    drawn = list(AnswerGroup.objects.filter(audited=True))
    hidden = [card for card in marking.cards(drawn[0].question) if card.id in {group.pk for group in drawn}]
    assert [(card.mark, card.suggestion, card.marked_by) for card in hidden] == [(None, None, "")] * 20
    assert marking.progress(study) == marking.Progress(21, 21)
    for group, value in zip(drawn, (1, 0, 0, 0), strict=False):
        marking.mark_as_person(study, group, value, "marker")
    suggestions.apply(study)
    audit = marking_facts.audit(study)
    assert (audit.drawn, audit.checked, audit.agreed, audit.falls_short) == (20, 4, 3, True)
    assert [row["mark"] for row in table(study, "answers") if row["answer"] == drawn[0].text] == ["1"]
    assert "checked 4 of a sample of 20, and agreed with 3" in table(study, "scores")[0]["notes"]
    assert marking_facts.savings(study) == marking_facts.Savings(answers=53, distinct=52, by_rules=1, by_model=30)


def test_accepting_an_answer_overrules_the_grader(study):
    choose(study, "assisted")
    amendments.accept_answer(Question.objects.first(), "no. 7")
    assert [(row["mark"], row["marked_by"]) for row in table(study, "answers") if row["answer"] == "no. 7"] == [
        ("1", "rule")
    ]
    assert suggestions.missing(study).count() == 50


@pytest.mark.django_db(transaction=True)
def test_answers_loaded_into_an_assisted_study_are_graded_by_a_job_that_says_what_it_used():
    study = draft(documents=1, marking="assisted")
    load("study", "answers", [answer_row("w", "It is Ada who runs it")])
    assert Job.objects.get(kind="grade").state == "done"
    assert AnswerGroup.objects.get().suggestion == 1
    assert "rules" in suggestions.note(study)
