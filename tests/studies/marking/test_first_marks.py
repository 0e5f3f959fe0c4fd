"""Figures of agreement come from first, blind marks, whatever happens later."""

import pytest
from bs4 import BeautifulSoup

from qaeval.admin.base import page_url
from qaeval.models import AnswerGroup, Question
from qaeval.studies.core.roles import Role
from qaeval.studies.lifecycle import configuration
from qaeval.studies.marking import amendments, marking, marking_facts, standings, suggestions
from tests.api.support import STUDY, caller, ok
from tests.studies.marking.test_suggestions import Grader
from tests.support.factories import answer_row, draft, load, table

pytestmark = pytest.mark.django_db


def loaded(count=8, mark=lambda number: None):
    study = draft(documents=1)
    load("study", "answers", [answer_row(f"w{number}", f"no. {number}", mark(number)) for number in range(count)])
    return study, list(AnswerGroup.objects.order_by("pk"))


def give(*marks):
    def act(study, group):
        for value, marker, round in marks:
            marking.mark_as_person(study, group, value, marker, round)

    return act


def regrade(study, group):
    amendments.accept_answer(group.question, group.text)
    suggestions.suggest(study, Grader())


def switch(study, group):
    for mode in ("people", "assisted"):
        configuration.change(study, {"marking": mode})


LATER = {
    "the first marker changes": give((1, "ann", "first")),
    "the first marker takes the suggestion": give((0, "ann", "first")),
    "the first marker undoes": give((None, "ann", "first")),
    "the second marker changes": give((0, "bob", "second")),
    "the second marker undoes": give((None, "bob", "second")),
    "a third replaces the first, who then marks second": give((0, "cy", "first"), (0, "ann", "second")),
    "they settle again": give((0, "bob", "settling")),
    "an answer is accepted": regrade,
    "the question is voided": lambda study, group: amendments.void(group.question, "Unclear."),
    "the way of marking changes and changes back": switch,
}


@pytest.mark.parametrize("later", LATER)
def test_nothing_rewrites_kappa_or_the_audit(later):
    study, groups = loaded()
    suggestions.suggest(study, Grader())
    configuration.change(study, {"marking": "assisted"})
    for group, first, second in zip(groups, (0.5, 1, 1, 0, 0, 0, 0, 0), (1, 1, 1, 0, 0, 0, 0, 1), strict=True):
        give((first, "ann", "first"), (second, "bob", "second"))(study, group)
    give((1, "ann", "settling"))(study, groups[0])
    LATER[later](study, groups[0])
    suggestions.apply(study)
    shown = marking_facts.figures(study, "first", "ann", standings.totals(study))
    for both, audit in (
        (marking_facts.agreement(study), marking_facts.audit(study)),
        (shown["agreement"], shown["audit"]),
    ):
        assert (both.kappa.count, both.differed, both.kappa.value) == (8, 2, pytest.approx(5 / 9))
        assert audit == marking_facts.Audit(drawn=8, checked=8, agreed=5)


@pytest.mark.parametrize("role", [Role.MARKER, Role.COLLABORATOR])
def test_a_second_marker_learns_nothing_of_the_first_marks(client, role):
    study, groups = loaded()
    for group in groups:
        give((1, "ann", "first"))(study, group)
    client.force_login((api := caller("bob", study, role)).user)
    if role == Role.MARKER:
        opened = client.get(page_url(study, "change"), follow=True)
        assert opened.redirect_chain[-1][0].endswith("?round=second")
    url, form = page_url(study, "mark", groups[0].question_id), {"action": "mark", "id": groups[0].pk, "value": "0"}
    reply = client.post(f"{url}?round=second", form, headers={"Accept": "application/json"}).json()
    assert "differed" not in reply["facts"]
    assert ok(api.get(STUDY + "marking/?round=second"))["agreement"] is None
    assert len(BeautifulSoup(client.get(url).text, "html.parser").select("[aria-pressed=true]")) == 1
    cards = ok(api.get(f"{STUDY}marking/questions/{groups[0].question_id}/"))["groups"]
    assert [card["mark"] for card in cards] == [1] + [None] * 7


def test_the_answers_pages_hide_the_graders_mark_until_it_is_audited(client):
    study, groups = loaded(2)
    suggestions.suggest(study, Grader())
    configuration.change(study, {"marking": "assisted"})
    give((1, "ann", "first"))(study, groups[0])
    client.force_login((api := caller("bob", study, Role.COLLABORATOR)).user)
    page = BeautifulSoup(client.get(page_url(study, "answers")).text, "html.parser")
    assert [cell.text for cell in page.select(".evidence td.number")] == ["1", "–"]
    assert [(row["mark"], row["marker"]) for row in ok(api.get(STUDY + "answers/"))["results"]] == [
        (1, "ann"),
        (None, ""),
    ]


def test_marks_from_a_file_of_answers_can_be_marked_again_and_settled():
    study, groups = loaded(mark=lambda number: number % 2)
    assert marking.progress(study, "second", "bob") == marking.Progress(8, 8)
    for number, group in enumerate(groups):
        give((number % 2 if number else 1, "bob", "second"))(study, group)
    both = marking_facts.agreement(study)
    assert (both.kappa.value, both.differed, both.unsettled) == (pytest.approx(0.75), 1, 1)
    [card] = marking.cards(Question.objects.first(), "settling", "bob")
    assert card.disagreement == (("a file", 0), ("bob", 1))
    give((1, "bob", "settling"))(study, groups[0])
    assert (table(study, "answers")[0]["mark"], marking_facts.agreement(study).unsettled) == ("1", 0)
    give((None, "bob", "settling"))(study, groups[0])
    assert (table(study, "answers")[0]["marked_by"], marking_facts.agreement(study)) == ("import", both)
