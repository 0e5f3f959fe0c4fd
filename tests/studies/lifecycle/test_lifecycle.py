import pytest

from qaeval.errors import QaevalError
from qaeval.models import Answer, Question, Study
from qaeval.recruiters import registry
from qaeval.studies.lifecycle import checks, configuration, lifecycle
from qaeval.studies.material import documents, generation, questions, summaries
from tests.support.factories import answer, answer_row, claim, document_rows, draft, launched, load, table

pytestmark = pytest.mark.django_db


def test_the_check_names_what_is_wrong_and_stops_the_launch():
    study = draft()
    load("study", "documents", [{"id": "bare", "article": "Text.", "highlights": "Text"}])
    load("study", "summaries", [{"document": "bare", "system": "alphasum", "summary": " . "}])
    with pytest.raises(QaevalError) as refusal:
        registry.launch(study, "link", {}, "")
    assert str(refusal.value).split("\n- ")[1:] == [
        "No questions for 1 document: bare.",
        "The summary by alphasum is empty for 1 document: bare.",
        "The summary by betasum is missing for 1 document: bare.",
    ]
    assert Study.objects.get().is_draft


def test_the_check_finds_a_document_that_is_there_twice():
    study = draft()
    load("study", "documents", [{**document_rows(1)[0], "id": "twin"}])
    assert "d0 = twin" in checks.problems(study)[0].text


def test_the_check_warns_of_give_aways_and_of_systems_named_to_workers():
    study = draft(instructions="We compare AlphaSum with another.")
    load("study", "questions", [{"document": "d0", "question": "Where does Ada work?", "answer": "a mill"}])
    text = " ".join(finding.text for finding in checks.warnings(study))
    assert '"Where does Ada work?" holds "Ada"' in text
    assert "may name a system: alphasum" in text


def test_seven_systems_need_35_workers_or_more_if_each_does_few_tasks():
    assert "700 tasks for at least 35 different workers (7 systems x 5" in str(checks.Design(20, 7, 5, None))
    assert checks.Design(20, 7, 5, 3).fewest_workers == 234


@pytest.mark.parametrize(
    "change",
    [
        lambda study: load("study", "documents", document_rows(3)),
        lambda study: load("study", "questions", [{"document": "d0", "question": "Why?", "answer": "x"}]),
        lambda study: load("study", "summaries", [{"document": "d0", "system": "new", "summary": "x"}]),
        lambda study: generation.request(study, ["lead"]),
        lambda study: questions.rewrite(study.documents.first(), []),
        lambda study: documents.remove(study, study.documents.all()),
        lambda study: summaries.remove_system(study.systems.first()),
        lambda study: configuration.change(study, {"workers_per_summary": 9}),
        lambda study: configuration.change(study, {"exclude_earlier_readers": False}),
    ],
)
def test_launching_freezes_the_study_even_for_someone_who_still_sees_a_draft(change):
    stale = draft()
    registry.launch(Study.objects.get(), "link", {}, "")
    with pytest.raises(QaevalError, match="Clone"):
        change(stale)


def test_launching_twice_makes_no_more_places():
    study = launched()
    registry.launch(study, "link", {}, "")
    assert study.slots.count() == 8


def test_a_closed_study_stays_closed():
    study = launched()
    lifecycle.move(study, "close")
    for reopen in (lambda: lifecycle.move(study, "resume"), lambda: registry.launch(study, "link", {}, "")):
        with pytest.raises(QaevalError, match="closed"):
            reopen()


def test_a_clone_is_a_draft_with_the_material_and_without_the_answers():
    study = launched(consent="Our own consent text.")
    answer(claim(study, "ann"))
    copy = lifecycle.clone(study)
    assert (copy.slug, copy.is_draft, copy.consent) == ("study-copy", True, "Our own consent text.")
    assert copy.public_key != study.public_key
    assert table(copy, "answers") == []
    for name in ("documents", "questions", "summaries"):
        assert table(copy, name) == table(study, name)


def test_people_cannot_be_launched_into_a_simulated_study():
    draft()
    load("study", "answers", [answer_row("robot", "x", simulated=True)])
    with pytest.raises(QaevalError, match="simulated"):
        registry.launch(Study.objects.get(), "link", {}, "")


def test_only_drafts_and_rehearsals_can_be_deleted():
    study = launched()
    answer(claim(study, "ann"))
    with pytest.raises(QaevalError, match="can't be deleted"):
        configuration.delete(study)
    Study.objects.update(simulated=True)
    configuration.delete(study)
    assert (Study.objects.count(), Question.objects.count(), Answer.objects.count()) == (0, 0, 0)
