from datetime import timedelta

import pytest
from django.db import DatabaseError
from django.forms.models import model_to_dict
from django.utils import timezone

from qaeval.models import Assignment, Slot, Study, Worker
from qaeval.studies.core import compiled, locking
from tests.support.factories import answer, claim, launched

pytestmark = pytest.mark.django_db


def tasks(names, before, counted):
    found = Assignment.objects.filter(worker__name__in=names, counted=counted).select_related("study", "slot")
    return (found if before is None else found.filter(started_at__lt=before)).order_by("pk")


def described(found):
    return [[row and model_to_dict(row) for row in (task, task.study, task.slot)] for task in found]


def test_a_compiled_query_finds_what_its_queryset_finds_whatever_the_arguments():
    study, fast = launched(), compiled.query(tasks)
    answer(claim(study, "ann"))
    between = timezone.now()
    claim(study, "bo'b %s"), claim(study, "cy")
    Assignment.objects.filter(worker__name="cy").update(slot=None)
    sizes = set()
    for names in ([], ["ann"], ["cy"], ["cy", "cy"], ["ann", "bo'b %s", "cy"], ["cy", *map(str, range(40))]):
        for before in (None, between, between + timedelta(hours=1)):
            for counted in (True, False):
                found = fast(names, before, counted)
                assert described(found) == described(tasks(names, before, counted))
                sizes.add(len(found))
    assert sizes == {0, 1, 2}


def test_a_query_that_reads_the_clock_itself_is_refused():
    with pytest.raises(TypeError, match="must be arguments"):
        compiled.query(lambda: Slot.objects.filter(held_until__lt=timezone.now()))()


@pytest.mark.parametrize("number", [1, compiled.FEW, compiled.FEW + 1])
def test_inserted_rows_get_their_own_ids_and_an_update_changes_only_its_fields(number):
    team = launched().team
    workers = compiled.insert([Worker(team=team, name=f"w{n}") for n in range(number)])
    for worker in workers:
        worker.blocked = worker.erased = True
    compiled.update(workers, "blocked")
    stored = Worker.objects.values_list("pk", "name", "blocked", "erased")
    assert set(stored) == {(worker.pk, worker.name, True, False) for worker in workers}


def test_updating_a_deleted_row_is_an_error():
    with pytest.raises(DatabaseError, match="has been deleted"):
        compiled.update([Worker(pk=404)], "blocked")


@pytest.mark.django_db(transaction=True)
def test_the_steps_of_a_turn_see_the_study_afresh_and_fail_together():
    study = launched()
    task = claim(study, "ann")
    Study.objects.update(task_minutes=7)
    with pytest.raises(ZeroDivisionError), locking.turn(study):
        assert study.task_minutes == 7
        assert answer(task)
        raise ZeroDivisionError
    assert answer(task), "the first submission was rolled back, and the lock is free again"
