"""The places on each summary: making them, choosing one for a worker, and filling them.

Choosing, giving and filling expect the study to be locked.
"""

from collections import Counter
from datetime import datetime
from itertools import groupby

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from qaeval.models import Assignment, Participation, Slot, Study, System
from qaeval.studies.core import compiled


def create(study: Study) -> None:
    """Lay the summaries out as a Latin square: along a lane, the system changes with every document."""
    systems = list(study.systems.values_list("pk", flat=True))
    documents = list(study.documents.values_list("pk", flat=True))
    Slot.objects.bulk_create(
        Slot(study=study, document_id=document, system_id=system, number=number, lane=(column - row) % len(systems))
        for row, document in enumerate(documents)
        for column, system in enumerate(systems)
        for number in range(study.workers_per_summary)
    )
    fill_with_imported(study)


def fill_with_imported(study: Study) -> None:
    """Imported answers use up places, so that nobody is paid to repeat them."""
    for assignment in study.assignments.filter(imported=True, counted=True, slot=None).order_by("pk"):
        if slot := for_submission(assignment):
            give(slot, assignment, filled=True)
            assignment.save(update_fields=["slot"])


def free(study: Study) -> QuerySet[Slot]:
    """The places that nobody has filled or holds. A lease ends by itself: nothing has to sweep it up."""
    return _free(study.pk, timezone.now())


def unseen(slots: QuerySet[Slot], study: Study, worker_id: int) -> QuerySet[Slot]:
    """Leave out the documents that this worker has seen, since a second summary would give answers away."""
    return _unseen(slots, study.pk, worker_id, study.bars_earlier_readers)


def lane_for(study: Study, earlier_workers: int) -> int:
    return earlier_workers % len(_systems(study.pk))


def any_free(study: Study) -> bool:
    return bool(_one_free(study.pk, timezone.now()))


def choose(participation: Participation, document_id: int | None = None) -> Slot | None:
    """A place on a system that the worker has met least, in their own lane if possible, on the emptiest summary."""
    study, worker, now = participation.study, participation.worker_id, timezone.now()
    met = Counter(dict(_times_met(study.pk, worker)))
    systems = sorted((pk for (pk,) in _systems(study.pk)), key=met.__getitem__)
    for least_met in [list(equals) for _, equals in groupby(systems, met.__getitem__)]:
        for lane in (participation.lane, None):
            if found := _emptiest(study.pk, now, worker, study.bars_earlier_readers, document_id, least_met, lane):
                return found[0]
    return None


def for_submission(assignment: Assignment) -> Slot | None:
    """The place that finished work takes: its own, a free one, or else one that is merely held."""
    if assignment.slot is not None:
        return assignment.slot
    unfilled = Slot.objects.filter(document=assignment.document_id, system=assignment.system_id, filled=False)
    return unfilled.order_by(F("held_until").asc(nulls_first=True), "number").first()


def give(slot: Slot, assignment: Assignment, *, held_until: datetime | None = None, filled: bool = False) -> None:
    """Take a place from whoever had it. The caller saves `assignment`."""
    if assignment.slot_id != slot.pk and _holders(slot.pk):
        Assignment.objects.filter(slot=slot).update(slot=None)
    slot.held_until, slot.filled = held_until, filled
    compiled.update([slot], "held_until", "filled")
    assignment.slot = slot


def _free(study: int, now: datetime) -> QuerySet[Slot]:
    return Slot.objects.filter(Q(held_until=None) | Q(held_until__lte=now), study=study, filled=False)


def _unseen(slots: QuerySet[Slot], study: int, worker: int, in_any_study: bool) -> QuerySet[Slot]:
    seen = Assignment.objects.filter(worker=worker)
    if not in_any_study:
        seen = seen.filter(study=study)
    return slots.exclude(document__key__in=seen.values("document_key")).exclude(
        document__text_hash__in=seen.values("text_hash")
    )


@compiled.query
def _one_free(study: int, now: datetime) -> QuerySet[Slot, tuple[int]]:
    return _free(study, now).values_list("pk")[:1]


@compiled.query
def _emptiest(
    study: int,
    now: datetime,
    worker: int,
    in_any_study: bool,
    document: int | None,
    systems: list[int],
    lane: int | None,
) -> QuerySet[Slot]:
    places = _unseen(_free(study, now), study, worker, in_any_study).filter(system__id__in=systems)
    if document is not None:
        places = places.filter(document=document)
    if lane is not None:
        places = places.filter(lane=lane)
    places = places.select_related("document").defer("document__sentences", "document__highlights")
    return places.order_by("number", "pk")[:1]


@compiled.query
def _times_met(study: int, worker: int) -> QuerySet[Assignment, tuple[int, int]]:
    return Assignment.objects.filter(worker=worker, study=study).values_list("system").annotate(Count("pk"))


@compiled.query
def _systems(study: int) -> QuerySet[System, tuple[int]]:
    return System.objects.filter(study=study).values_list("pk")


@compiled.query
def _holders(slot: int) -> QuerySet[Assignment, tuple[int]]:
    return Assignment.objects.filter(slot=slot).values_list("pk")
