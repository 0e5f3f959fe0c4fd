"""Workers who are blocked, or all of whose work was excluded."""

import pytest

from qaeval.errors import QaevalError
from qaeval.models import Slot, Worker
from qaeval.studies.crowd import assigning, counting, slots
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.review import people
from tests.support.factories import answer, answer_row, claim, lapse, launched, load, table

pytestmark = pytest.mark.django_db
BLOCKED = "Submitted after the worker was blocked."


def exclude(study, undo=False):
    if undo:
        counting.include_again(study, study.assignments.all(), "")
    else:
        counting.exclude(study, study.assignments.all(), "Nonsense.", "", beyond_lookup=True)


def block(study, undo=False):
    people.set_blocked(study, Worker.objects.filter(name="ann"), not undo, "")


either = pytest.mark.parametrize("bar", [exclude, block])


@pytest.fixture
def study():
    """Ann has finished one task."""
    study = launched(documents=4, systems=1, workers=1)
    answer(claim(study, "ann"))
    return study


def has_work(study):
    return assigning.has_work(assigning.join(study, "ann"))


@either
def test_they_get_no_new_task_until_it_is_undone(study, bar):
    bar(study)
    assert (has_work(study), claim(study, "ann")) == (False, None)
    bar(study, undo=True)
    assert has_work(study)
    assert claim(study, "ann")


@either
def test_a_lease_runs_out_and_is_not_renewed(study, bar):
    task = claim(study, "ann")
    bar(study)
    assert claim(study, "ann") == claim(study, "ann", document=task.document) == task
    assert Slot.objects.get(assignment=task).held_until == task.slot.held_until
    lapse(task)
    assigning.keep_alive(task)
    assert (claim(study, "ann"), claim(study, "ann", document=task.document), has_work(study)) == (None, None, False)
    assert not assigning.is_held(task)


@either
def test_they_can_still_hand_a_finished_task_back_to_a_marketplace(study, bar):
    bar(study)
    done = study.assignments.get()
    assert claim(study, "ann", document=done.document) == done


@pytest.mark.parametrize(("bar", "reason"), [(exclude, "Nonsense."), (block, BLOCKED)])
@pytest.mark.parametrize("meanwhile", ["nothing", "lapse", "pause", "close"])
def test_a_task_in_hand_arrives_excluded_and_counts_once_that_is_undone(study, bar, reason, meanwhile):
    task = claim(study, "ann")
    bar(study)
    if meanwhile == "lapse":
        lapse(task)
    elif meanwhile != "nothing":
        lifecycle.move(study, meanwhile)
    assert (answer(task), answer(task)) == (True, False)
    task.refresh_from_db()
    assert (task.answers.count(), task.counted, task.exclusion, task.slot) == (2, False, reason, None)
    assert slots.free(study).filter(document=task.document).exists()
    assert table(study, "tasks")[-1]["exclusion"] == reason
    counting.include_again(study, study.assignments.filter(pk=task.pk), "")
    assert study.assignments.get(pk=task.pk).counted


@either
def test_their_late_work_leaves_its_place_with_whoever_has_it_now(study, bar):
    lapse(task := claim(study, "ann"))
    replacement = claim(study, "bob", document=task.document)
    bar(study)
    answer(task)
    replacement.refresh_from_db()
    assert assigning.is_held(replacement)


def test_unblocking_is_enough_when_their_only_task_arrived_while_they_were_blocked():
    study = launched()
    task = claim(study, "ann")
    block(study)
    answer(task)
    block(study, undo=True)
    answer(claim(study, "ann"))
    assert list(study.assignments.order_by("pk").values_list("counted", "exclusion")) == [(False, BLOCKED), (True, "")]


@pytest.mark.parametrize("which", ["pk", "-pk"])
def test_excluding_some_of_their_tasks_bars_nobody(study, which):
    answer(claim(study, "ann"))
    one = study.assignments.filter(pk=study.assignments.order_by(which)[0].pk)
    counting.exclude(study, one, "Nonsense.", "", beyond_lookup=True)
    answer(task := claim(study, "ann"))
    assert task.counted


def test_an_exclusion_holds_in_its_own_study_and_a_block_in_all(study):
    other = launched("other", documents=3, exclude_earlier_readers=False)
    exclude(study)
    answer(first := claim(other, "ann"))
    second = claim(other, "ann")
    block(study)
    answer(second)
    assert (first.counted, second.counted, second.exclusion) == (True, False, BLOCKED)


def test_someone_whose_imported_work_was_all_excluded_is_not_let_in():
    study = launched()
    load("study", "answers", [answer_row("ann", "x")])
    exclude(study)
    with pytest.raises(QaevalError, match="isn't open to you"):
        assigning.join(study, "ann")
