"""Practice, attention checks, signals, the control condition, exclusions, pseudonyms and erasure."""

from datetime import timedelta

import pytest
from django.db.models import F

from qaeval.admin.base import page_url
from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Upload
from qaeval.models import Answer, AnswerGroup, Assignment, Worker
from qaeval.recruiters import registry
from qaeval.studies.crowd import counting, signals
from qaeval.studies.lifecycle import configuration
from qaeval.studies.marking import marking
from qaeval.studies.material import generation
from qaeval.studies.publishing import exports
from qaeval.studies.review import erasure
from qaeval.studies.transfer import loading
from tests.support.factories import SYSTEMS, answer, answer_row, claim, draft, lapse, launched, load, table
from tests.support.pages import RIGHT, visit

pytestmark = pytest.mark.django_db
LONG = "a woman who moved to the town many years ago"


def enter(study, worker):
    return visit(registry.of(study).worker_url(study, "") + f"?worker={worker}", {})


def kinds(study):
    """Each worker's signals, with their tasks slowed to a plausible pace unless they are "hasty"."""
    Assignment.objects.exclude(worker__name="hasty").update(started_at=F("submitted_at") - timedelta(minutes=1))
    flagged = signals.of(study)
    return {a.worker.name: [signal.kind for signal in flagged.get(a.pk, ())] for a in study.assignments.all()}


def test_the_practice_comes_once_before_any_summary_and_gives_feedback():
    study = launched(practice=True)
    practice = enter(study, "ann")
    assert (practice.heading, "Ada" in practice.text) == ("Practice first", False)
    assert "Not submitted yet" in visit(practice.url, {"practice": "yes"}).text
    feedback = visit(practice.url, {"practice": "yes", "answer-1": "A storm", "answer-2": "£5"})
    assert [verdict.text for verdict in feedback.html.select("strong")] == ["Right.", "Not quite."]
    visit(practice.url, {"practice": "yes", **RIGHT})
    assert not Answer.objects.exists()
    assert "Ada runs mill" in visit(visit(practice.url).url, RIGHT).summary.text


def test_attention_checks_are_spread_out_and_are_neither_enforced_nor_scored():
    study, asked = launched(documents=4, attention_checks=2), []
    page = enter(study, "ann")
    while page.summary:
        asked.append([word.text for word in page.html.select(".check q")])
        page = visit(page.url, RIGHT | {"check-1": f'"{asked[0][0].upper()}".' if len(asked) == 1 else ""})
    assert list(map(len, asked)) == [1, 0, 1, 0]
    assert [row["checks_failed"] for row in table(study, "tasks")] == ["0", "0", "1", "0"]
    assert Answer.objects.filter(assignment__counted=True).count() == 8
    with pytest.raises(QaevalError, match="can't change now"):
        configuration.change(study, {"fastest_reading": 100})


def test_each_signal_flags_its_own_behaviour_and_honest_work_has_none():
    study = launched(documents=1, systems=1, workers=9)
    assert "how often you paste" in visit(registry.of(study).worker_url(study, "")).text
    honest = {"answer-1": "Ada", "unsaid-2": "on"}
    for worker, fields in {
        "honest": honest | {"away": "20"},
        "nothing said": {"unsaid-1": "on", "unsaid-2": "on"},
        "hasty": honest,
        "paster": honest | {"pastes": "2"},
        "absent": honest | {"away": "300", "pastes": "-1"},
        "lazy": {"answer-1": "good", "answer-2": "Good."},
        "twin 1": honest | {"answer-1": LONG},
        "twin 2": honest | {"answer-1": LONG.upper()},
        "searcher": RIGHT,
    }.items():
        visit(enter(study, worker).url, fields)
    assert kinds(study) == {
        **{"honest": [], "nothing said": [], "hasty": ["fast"], "paster": ["paste"], "absent": ["away"]},
        **{"lazy": ["same"], "twin 1": ["copied"], "twin 2": ["copied"], "searcher": ["look-up"]},
    }
    assert study.assignments.filter(counted=True).count() == 9
    searcher = study.assignments.filter(worker__name="searcher")
    with pytest.raises(QaevalError, match="alone never justifies"):
        counting.exclude(study, searcher, "Looked it up.", "")
    assert counting.exclude(study, searcher, "Told us that she wrote the article.", "", beyond_lookup=True) == 1


@pytest.mark.django_db(transaction=True)
def test_the_control_condition_asks_for_guesses_and_has_no_look_up_signal():
    generation.request(study := draft(documents=1, systems=0), ["no-summary"])
    registry.launch(study, "link", {}, "")
    page = enter(study, "ann")
    assert (page.summary, page.html.select("[type=checkbox]"), "no-summary" in page.text) == (None, [], False)
    assert "Type your best guess" in visit(page.url, {"answer-1": "Ada", "unsaid-2": "on"}).text
    visit(page.url, RIGHT)
    assert kinds(study) == {"ann": []}
    assert [(row["system"], row["score"], row["rouge1"]) for row in table(study, "scores")] == [("no-summary", "1", "")]


def test_scores_state_the_exclusions_and_can_be_shown_without_them():
    study = launched(documents=1, systems=1, workers=2)
    surplus = claim(study, "late")
    lapse(surplus)
    bad = claim(study, "bad")
    answer(bad, "x", "x"), answer(claim(study, "good")), answer(surplus)
    before = table(study, "answers")
    with pytest.raises(QaevalError, match="Give a reason"):
        counting.exclude(study, study.assignments.filter(pk=bad.pk), " ", "")
    counting.exclude(study, study.assignments.filter(pk=bad.pk), "Nonsense.", "")
    assert marking.progress(study).unmarked == 2, "excluded answers are marked too"
    for group in AnswerGroup.objects.filter(text="x"):
        marking.mark_as_person(study, group, 0, "")

    [kept], [everything] = table(study, "scores"), table(study, "scores", without_exclusions=True)
    assert (kept["score"], kept["answers"], kept["excluded"]) == ("1", "4", "1")
    assert "Excluded: 1 task (alphasum 1)" in kept["notes"]
    assert (everything["score"], everything["answers"], everything["excluded"]) == ("0.5", "4", "0")
    counting.include_again(study, study.assignments.all(), "")
    assert [row["counted"] for row in table(study, "answers")] == [row["counted"] for row in before]


def test_undoing_an_exclusion_takes_the_place_back_from_someone_who_only_holds_it():
    study = launched(documents=1, systems=1, workers=1)
    answer(claim(study, "ann"), "x", "x")
    counting.exclude(study, study.assignments.all(), "Nonsense.", "")
    replacement = claim(study, "bob")
    counting.include_again(study, study.assignments.all(), "")
    answer(replacement)
    assert dict(study.assignments.values_list("worker__name", "counted")) == {"ann": True, "bob": False}


def test_imported_answers_can_be_excluded_and_come_back():
    study = draft(workers=1)
    load(
        "study", "answers", [answer_row("ann", "Ada"), answer_row("bob", "x", 0), answer_row("cy", "x", counted=False)]
    )
    counting.exclude(study, study.assignments.exclude(worker__name="ann"), "Nonsense.", "")
    assert [table(study, "scores", without_exclusions=flag)[0]["score"] for flag in (False, True)] == ["1", "0.5"]
    counting.include_again(study, study.assignments.all(), "")
    assert [row["counted"] for row in table(study, "answers")] == ["true", "true", "false"]


def test_exports_use_pseudonyms_that_load_again():
    study = launched()
    answer(claim(study, "real-name"))
    load("study", "answers", [answer_row("real-twice", "Ada", 1, system=name) for name in SYSTEMS[:2]])
    counting.exclude(study, study.assignments.filter(imported=False), "Too fast.", "")
    assert [name for name in exports.TABLES if "real-" in "".join(exports.as_csv(study, name))] == []
    assert {row["worker"] for row in table(study, "workers", real_ids=True)} == {"real-name", "real-twice"}
    outcome = loading.load("study", "answers", Upload("a.csv", "".join(exports.as_csv(study, "answers")).encode()))
    assert (outcome.added, outcome.unchanged, Worker.objects.count()) == (0, 4, 2)


def test_erasure_spans_studies_and_neither_the_person_nor_an_old_export_comes_back():
    first, second = (launched(slug, exclude_earlier_readers=False) for slug in ("study", "second"))
    for study in (first, second):
        answer(claim(study, "ann"), "SHE!", "private")
    answer(claim(first, "bob", document=first.documents.first()), "she", "red")
    old = Upload("a.csv", "".join(exports.as_csv(first, "answers")).encode())
    erasure.erase(Worker.objects.get(name="ann"), "")
    assert sorted(AnswerGroup.objects.values_list("text", flat=True)) == ["red", "she"]
    assert (first.slots.filter(filled=True).count(), second.assignments.count()) == (1, 0)
    assert enter(second, "ann").heading == "This study isn't open to you"
    assert "its worker withdrew" in loading.load("study", "answers", old).warnings[0]
    assert Answer.objects.count() == 2


def test_the_workers_pages_are_blind_and_act_on_what_is_ticked(admin_client):
    study = launched()
    for worker in ("ann", "bob"):
        answer(claim(study, worker), "<img src=x>", "x"), answer(claim(study, worker), "x", "x")
    ann, everyone = Worker.objects.get(name="ann"), page_url(study, "workers")
    pages = admin_client.get(everyone).text + admin_client.get(page_url(study, "workers", ann.pk)).text
    assert [text for text in (*SYSTEMS, "version 0", "<img src=x>") if text in pages] == []
    assert "Tick at least one worker" in admin_client.post(everyone, {"action": "block"}).text
    admin_client.post(everyone, {"action": "exclude", "ticked": ann.pk, "reason": "Nonsense."})
    admin_client.post(page_url(study, "workers", ann.pk), {"action": "include", "ticked": ann.assignments.first().pk})
    admin_client.post(everyone, {"action": "block", "ticked": ann.pk})
    assert [bool(row["exclusion"]) for row in table(study, "tasks")] == [False, True, False, False]
    assert list(Worker.objects.filter(blocked=True)) == [ann]
    assert ">Excluded</th>" in admin_client.get(page_url(study, "results")).text
    stranger = claim(launched("other", exclude_earlier_readers=False), "cy").worker
    assert admin_client.post(page_url(study, "workers", stranger.pk), {"action": "erase"}).status_code == 404
