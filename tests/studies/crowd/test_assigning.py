from collections import Counter
from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.models import Answer, Assignment
from qaeval.recruiters import registry
from qaeval.studies.crowd import assigning, progress
from qaeval.studies.lifecycle import lifecycle
from tests.support.factories import answer, claim, document_rows, draft, lapse, launched, load

pytestmark = pytest.mark.django_db


def work_until_done(study, worker):
    while task := claim(study, worker):
        answer(task)


def counted(study):
    return {a.worker.name for a in study.assignments.filter(counted=True)}


@pytest.mark.parametrize(("documents", "systems"), [(8, 4), (7, 3)])
def test_the_fewest_workers_fill_the_study_and_each_meets_the_systems_evenly(documents, systems):
    study = launched(documents=documents, systems=systems, workers=2)
    workers = [f"w{n}" for n in range(systems * 2)]
    for _ in range(documents):
        for task in [claim(study, worker) for worker in workers]:
            answer(task)
    assert set(Counter(study.assignments.filter(counted=True).values_list("document", "system")).values()) == {2}
    for worker in workers:
        met = Counter(study.assignments.filter(worker__name=worker).values_list("system", flat=True))
        assert len(met) == systems
        assert max(met.values()) - min(met.values()) <= 1
    assert claim(study, "late") is None


def test_asking_again_gives_the_same_task():
    study = launched()
    assert claim(study, "ann") == claim(study, "ann")


def test_an_abandoned_task_returns_to_the_pool():
    study = launched(documents=1, systems=1, workers=1)
    abandoned = claim(study, "ann")
    assert claim(study, "bob") is None
    lapse(abandoned)
    assert claim(study, "bob").document == abandoned.document


def test_someone_who_abandoned_a_summary_never_gets_another_of_that_document():
    study = launched(documents=1, systems=2, workers=1)
    abandoned = claim(study, "ann")
    answer(claim(study, "bob"))
    lapse(abandoned)
    assert claim(study, "cy").system == abandoned.system
    assert claim(study, "ann") is None


def test_someone_who_comes_back_in_time_gets_their_own_summary_again():
    study = launched()
    task = claim(study, "ann")
    lapse(task)
    again = claim(study, "ann")
    assert again == task
    assert assigning.is_held(again)


def test_the_earliest_submission_counts_and_the_later_one_is_kept_as_surplus():
    study = launched(documents=1, systems=1, workers=1)
    late = claim(study, "ann")
    lapse(late)
    replacement = claim(study, "bob")
    assert answer(late)
    assert answer(replacement)
    assert counted(study) == {"ann"}
    assert (Answer.objects.count(), progress.totals(study).surplus) == (4, 1)


def test_a_second_submission_changes_nothing():
    task = claim(launched(), "ann")
    stale = Assignment.objects.get(pk=task.pk)
    answer(task, "Ada", "red")
    assert not answer(stale, "Bob", "blue")
    assert list(Answer.objects.order_by("pk").values_list("text", flat=True)) == ["Ada", "red"]


def test_a_worker_stops_at_the_limit():
    study = launched(documents=4, tasks_per_worker=3)
    work_until_done(study, "ann")
    assert study.assignments.count() == 3


def test_a_pause_stops_new_tasks_but_takes_those_in_hand():
    study = launched()
    task = claim(study, "ann")
    lifecycle.move(study, "pause")
    answer(task)
    assert claim(study, "ann") is None
    with pytest.raises(QaevalError):
        claim(study, "bob")
    lifecycle.move(study, "resume")
    assert claim(study, "ann")
    assert counted(study) == {"ann"}


def test_after_closing_only_work_under_lease_still_counts():
    study = launched()
    in_time, too_late = claim(study, "ann"), claim(study, "bob")
    lifecycle.move(study, "close")
    lapse(too_late)
    assert answer(in_time)
    assert answer(too_late)
    assert counted(study) == {"ann"}


@pytest.mark.parametrize("change", [{"id": "renamed"}, {"article": "Another text with the same id."}])
def test_a_document_read_in_one_study_is_barred_in_another_by_id_and_by_text(change):
    work_until_done(launched("first", documents=1), "ann")
    row = document_rows(1)[0]
    row = {**row, "article": row["article"].upper().replace(".", " ."), **change}
    second = draft("second", documents=1, systems=0)
    load("second", "documents", [row], replace=True)
    load("second", "questions", [{"document": row["id"], "question": "Why?", "answer": "x"}], replace=True)
    load("second", "summaries", [{"document": row["id"], "system": "s", "summary": "Text."}])
    registry.launch(second, "link", {}, "")
    assert claim(second, "ann") is None
    assert claim(second, "bob")


def test_a_study_can_admit_earlier_readers_and_still_bars_them_from_later_ones():
    work_until_done(launched("first", documents=1), "ann")
    lenient = launched("second", documents=1, exclude_earlier_readers=False)
    work_until_done(lenient, "ann")
    work_until_done(lenient, "bob")
    assert lenient.assignments.count() == 2
    assert claim(launched("third", documents=1), "bob") is None


def test_the_database_itself_refuses_a_second_summary_of_a_document():
    task = claim(launched("first"), "ann")
    other = launched("second")
    twin = other.documents.get(key=task.document.key)
    with pytest.raises(IntegrityError):
        assigning.new_assignment(other, task.worker_id, twin, other.systems.first().pk).save()


def test_the_database_itself_refuses_to_count_a_worker_too_many():
    study = launched(documents=1, systems=1, workers=1)
    surplus = claim(study, "ann")
    lapse(surplus)
    answer(first := claim(study, "bob"))
    answer(surplus)
    for slot in (None, first.slot):
        with pytest.raises(IntegrityError), transaction.atomic():
            Assignment.objects.filter(pk=surplus.pk).update(counted=True, slot=slot)


@pytest.mark.parametrize("bars_earlier_readers", [True, False])
def test_a_claim_finds_a_task_exactly_when_the_status_page_promises_one(bars_earlier_readers):
    answer(claim(launched("earlier", documents=1), "ann"))
    study = launched(documents=4, systems=1, workers=1, exclude_earlier_readers=bars_earlier_readers)
    lapse(claim(study, "gone"))
    study.slots.filter(document__key="d3").update(held_until=timezone.now() + timedelta(hours=1))
    ann, read = assigning.join(study, "ann"), []
    while assigning.has_work(ann):
        answer(task := assigning.claim(ann))
        read.append(task.document_key)
    assert assigning.claim(ann) is None
    assert read == ["d0", "d1", "d2"][bars_earlier_readers:]


def test_a_task_that_changed_after_it_was_read_is_submitted_as_it_now_stands():
    study = launched(documents=1, systems=1, workers=3)
    twice, returned = claim(study, "ann"), claim(study, "bob")
    assert answer(assigning.task_by_id(twice.pk))
    Assignment.objects.filter(pk=returned.pk).update(returned=True)
    assert (answer(twice), answer(returned), counted(study)) == (False, True, {"ann"})
