"""Letting workers in and handing out tasks."""

import secrets
from collections.abc import Callable
from datetime import datetime, timedelta

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.models import Assignment, Document, Participation, Study, Worker
from qaeval.studies.core import compiled
from qaeval.studies.core.locking import turn
from qaeval.studies.crowd import attention, slots
from qaeval.studies.crowd.identities import fingerprint


def anonymous_name() -> str:
    return "anonymous-" + secrets.token_hex(8)


def participation_of(study: Study, name: str) -> Participation | None:
    return _within(study, _participation_by_name(study.pk, name))


def participation_behind(assignment: Assignment) -> Participation:
    if participation := _within(assignment.study, _participation_by_id(assignment.study_id, assignment.worker_id)):
        return participation
    raise Participation.DoesNotExist


def is_barred(study: Study, name: str) -> bool:
    """Whether this id was blocked, or is that of someone who withdrew."""
    return any(worker.blocked for worker in _workers(study.team_id, study.simulated, [name, fingerprint(name)]))


def join(
    study: Study, name: str, *, anonymous: bool = False, admit_stranger: Callable[[], None] = lambda: None
) -> Participation:
    """Record a worker's consent. Joining twice changes nothing.

    `admit_stranger` is called for an id that the team has never met, and refuses it by raising.
    """
    with turn(study):
        if participation := participation_of(study, name):
            return participation
        if not study.is_open:
            raise QaevalError("This study isn't taking new people.")
        if is_barred(study, name):
            raise QaevalError("This study isn't open to you.")
        if not _workers(study.team_id, study.simulated, [name]):
            admit_stranger()
        worker, _ = Worker.objects.get_or_create(
            team_id=study.team_id, name=name, simulated=study.simulated, defaults={"anonymous": anonymous}
        )
        lane = slots.lane_for(study, sum(number for _, number in _people(study.pk)))
        return compiled.insert([Participation(study=study, worker=worker, lane=lane)])[0]


def claim(
    participation: Participation, *, document: Document | None = None, grace: timedelta = timedelta()
) -> Assignment | None:
    """The worker's unfinished task, or else a new one, or None if there is nothing for them.

    With `document`, a worker who has a task on it gets that same task, even if it is finished or its place has gone.
    """
    study = participation.study
    with turn(study):
        # Two studies must not hand this worker the same document at the same moment.
        _lock_worker(participation.worker_id)
        until = _lease_end(study) + grace
        for earlier in _earlier(study.pk, participation.worker_id, document.pk if document else None):
            earlier.study = study
            if _renew(study, earlier, until) or document:
                return earlier
        if not study.is_open or _has_had_enough(participation):
            return None
        slot = slots.choose(participation, document.pk if document else None)
        if slot is None:
            return None
        assignment = new_assignment(study, participation.worker_id, slot.document, slot.system_id)
        assignment.started_at, assignment.checks = timezone.now(), attention.checks_for(study, participation.worker_id)
        slots.give(slot, assignment, held_until=until)
        return compiled.insert([assignment])[0]


def new_assignment(study: Study, worker_id: int, document: Document, system_id: int) -> Assignment:
    return Assignment(
        study=study,
        worker_id=worker_id,
        document=document,
        system_id=system_id,
        document_key=document.key,
        text_hash=document.text_hash,
        scope=Assignment.TEAM_SCOPE if study.bars_earlier_readers else study.pk,
    )


def note_handback(assignment: Assignment, handback: dict[str, str]) -> None:
    """Remember how to send the worker back to their marketplace. Accepting a task again can change that."""
    assignment.handback = handback
    assignment.save(update_fields=["handback"])


def needs_practice(assignment: Assignment) -> bool:
    study = assignment.study
    return study.practice and any(not row.practised for row in _participation_by_id(study.pk, assignment.worker_id))


def note_practice(assignment: Assignment) -> None:
    """The real task's clock starts only now."""
    if assignment.study.participations.filter(worker=assignment.worker_id, practised=False).update(practised=True):
        Assignment.objects.filter(pk=assignment.pk, submitted_at=None).update(started_at=timezone.now())


def is_held(assignment: Assignment) -> bool:
    until = assignment.slot.held_until if assignment.slot else None
    return until is not None and until > timezone.now()


def keep_alive(assignment: Assignment) -> None:
    """A worker who comes back to a lapsed task gets a new lease, if its summary still has room."""
    if not is_held(assignment):
        with turn(study := assignment.study):
            assignment.refresh_from_db()
            _renew(study, assignment, _lease_end(study))


def unfinished_task(participation: Participation) -> Assignment | None:
    mine = _handed_to(participation.study_id, participation.worker_id)
    return mine.select_related("study").filter(submitted_at=None, slot__held_until__gt=timezone.now()).first()


def tasks_done(study: Study, worker_id: int) -> int:
    return sum(number for _, number in _done(study.pk, worker_id, None))


def has_work(participation: Participation) -> bool:
    """Whether `claim` would find a task, without taking one."""
    if unfinished_task(participation):
        return True
    study = participation.study
    if not study.is_open:
        return False
    free = slots.free(study)
    for lapsed in _handed_to(study.pk, participation.worker_id).filter(submitted_at=None):
        if free.filter(document=lapsed.document_id, system=lapsed.system_id).exists():
            return True
    return not _has_had_enough(participation) and slots.unseen(free, study, participation.worker_id).exists()


def _handed_to(study: int, worker: int) -> QuerySet[Assignment]:
    """The tasks that a worker was given here, as opposed to imported ones."""
    return Assignment.objects.filter(study=study, worker=worker, imported=False)


def _has_had_enough(participation: Participation) -> bool:
    if _blocked(participation.worker_id):
        return True
    limit = participation.study.tasks_per_worker
    if limit is None:
        return False
    return sum(number for _, number in _done(participation.study_id, participation.worker_id, timezone.now())) >= limit


def _lease_end(study: Study) -> datetime:
    return timezone.now() + timedelta(minutes=study.task_minutes)


def _renew(study: Study, assignment: Assignment, until: datetime) -> bool:
    """Hold a place on the assignment's own summary until then, if one is to be had."""
    if assignment.is_submitted or assignment.returned:
        return False
    if not study.is_open:
        return is_held(assignment)
    same_summary = slots.free(study).filter(document=assignment.document_id, system=assignment.system_id)
    slot = assignment.slot or same_summary.order_by("number").first()
    if slot:
        slots.give(slot, assignment, held_until=until)
        assignment.save(update_fields=["slot"])
    return slot is not None


def _within(study: Study, found: list[Participation]) -> Participation | None:
    for participation in found:
        participation.study = study
    return found[0] if found else None


@compiled.query
def _participation_by_name(study: int, name: str) -> QuerySet[Participation]:
    return Participation.objects.filter(study=study, worker__name=name).select_related("worker")


@compiled.query
def _participation_by_id(study: int, worker: int) -> QuerySet[Participation]:
    return Participation.objects.filter(study=study, worker=worker)


@compiled.query
def _people(study: int) -> QuerySet[Participation, tuple[int, int]]:
    return Participation.objects.filter(study=study).values_list("study").annotate(Count("pk"))


@compiled.query
def _workers(team: int, simulated: bool, names: list[str]) -> QuerySet[Worker]:
    return Worker.objects.filter(team=team, simulated=simulated, name__in=names)


@compiled.query
def _lock_worker(worker: int) -> QuerySet[Worker, tuple[int]]:
    return Worker.objects.select_for_update(no_key=True).filter(pk=worker).values_list("pk")


@compiled.query
def _blocked(worker: int) -> QuerySet[Worker, tuple[int]]:
    return Worker.objects.filter(pk=worker, blocked=True).values_list("pk")


@compiled.query
def _earlier(study: int, worker: int, document: int | None) -> QuerySet[Assignment]:
    """The worker's task on the document, or without one their unfinished tasks, the latest first."""
    mine = _handed_to(study, worker).order_by("-pk")
    return mine.filter(submitted_at=None) if document is None else mine.filter(document=document)


@compiled.query
def _done(study: int, worker: int, or_held_at: datetime | None) -> QuerySet[Assignment, tuple[int, int]]:
    held = Q() if or_held_at is None else Q(slot__held_until__gt=or_held_at)
    done = _handed_to(study, worker).filter(Q(submitted_at__isnull=False) | held)
    return done.values_list("worker").annotate(Count("pk"))
