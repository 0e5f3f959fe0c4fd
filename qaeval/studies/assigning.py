"""Letting workers in and handing out tasks."""

import secrets
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.models import Assignment, Document, Participation, Study, Worker
from qaeval.studies import attention, slots
from qaeval.studies.access import locked
from qaeval.studies.identities import fingerprint


def anonymous_name() -> str:
    return "anonymous-" + secrets.token_hex(8)


def participation_of(study: Study, name: str) -> Participation | None:
    return study.participations.filter(worker__name=name).select_related("worker").first()


def is_barred(study: Study, name: str) -> bool:
    """Whether this id was blocked, or is that of someone who withdrew."""
    known = Worker.objects.filter(team=study.team_id, simulated=study.simulated, name__in=(name, fingerprint(name)))
    return known.filter(blocked=True).exists()


def join(study: Study, name: str, *, anonymous: bool = False) -> Participation:
    """Record a worker's consent. Joining twice changes nothing."""
    with locked(study):
        if participation := participation_of(study, name):
            return participation
        if not study.is_open:
            raise QaevalError("This study isn't taking new people.")
        if is_barred(study, name):
            raise QaevalError("This study isn't open to you.")
        worker, _ = Worker.objects.get_or_create(
            team_id=study.team_id, name=name, simulated=study.simulated, defaults={"anonymous": anonymous}
        )
        lane = study.participations.count() % study.systems.count()
        return study.participations.create(worker=worker, lane=lane)


def claim(
    participation: Participation, *, document: Document | None = None, grace: timedelta = timedelta()
) -> Assignment | None:
    """The worker's unfinished task, or else a new one, or None if there is nothing for them.

    With `document`, a worker who has a task on it gets that same task, even if it is finished or its place has gone.
    """
    study = participation.study
    with locked(study):
        # Rule 1 spans studies, so two studies must not serve this worker at the same moment.
        Worker.objects.select_for_update(no_key=True).get(pk=participation.worker_id)
        until = _lease_end(study) + grace
        mine = _handed_to(study, participation.worker_id)
        if document and (earlier := mine.filter(document=document).first()):
            _renew(study, earlier, until)
            return earlier
        if document is None:
            for unfinished in mine.filter(submitted_at=None).order_by("-pk"):
                if _renew(study, unfinished, until):
                    return unfinished
        if not study.is_open or _has_had_enough(participation):
            return None
        slot = slots.choose(participation, document.pk if document else None)
        if slot is None:
            return None
        assignment = new_assignment(study, participation.worker_id, slot.document, slot.system_id)
        assignment.started_at, assignment.checks = timezone.now(), attention.checks_for(study, participation.worker_id)
        slots.give(slot, assignment, held_until=until)
        assignment.save()
        return assignment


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
    return study.practice and study.participations.filter(worker=assignment.worker_id, practised=False).exists()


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
        with locked(study := assignment.study):
            assignment.refresh_from_db()
            _renew(study, assignment, _lease_end(study))


def unfinished_task(participation: Participation) -> Assignment | None:
    mine = _handed_to(participation.study, participation.worker_id)
    return mine.filter(submitted_at=None, slot__held_until__gt=timezone.now()).first()


def tasks_done(study: Study, worker_id: int) -> int:
    return _handed_to(study, worker_id).filter(submitted_at__isnull=False).count()


def has_work(participation: Participation) -> bool:
    """Whether `claim` would find a task, without taking one."""
    if unfinished_task(participation):
        return True
    study = participation.study
    if not study.is_open:
        return False
    free = slots.free(study)
    for lapsed in _handed_to(study, participation.worker_id).filter(submitted_at=None):
        if free.filter(document=lapsed.document_id, system=lapsed.system_id).exists():
            return True
    return not _has_had_enough(participation) and slots.unseen(free, study, participation.worker_id).exists()


def _handed_to(study: Study, worker_id: int) -> QuerySet[Assignment]:
    """The tasks that a worker was given here, as opposed to imported ones."""
    return study.assignments.filter(worker=worker_id, imported=False)


def _has_had_enough(participation: Participation) -> bool:
    if Worker.objects.filter(pk=participation.worker_id, blocked=True).exists():
        return True
    limit = participation.study.tasks_per_worker
    if limit is None:
        return False
    mine = _handed_to(participation.study, participation.worker_id)
    return mine.filter(Q(submitted_at__isnull=False) | Q(slot__held_until__gt=timezone.now())).count() >= limit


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
