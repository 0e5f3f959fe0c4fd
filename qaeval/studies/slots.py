"""The places on each summary: making them, choosing one for a worker, and filling them.

Choosing, giving and filling expect the study to be locked.
"""

from collections import Counter
from datetime import datetime
from itertools import groupby

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from qaeval.models import Assignment, Participation, Slot, Study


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
    return study.slots.filter(Q(held_until=None) | Q(held_until__lte=timezone.now()), filled=False)


def unseen(slots: QuerySet[Slot], study: Study, worker_id: int) -> QuerySet[Slot]:
    """Leave out the documents that rule 1 bars this worker from."""
    seen = Assignment.objects.filter(worker=worker_id)
    if not study.bars_earlier_readers:
        seen = seen.filter(study=study)
    return slots.exclude(document__key__in=seen.values("document_key")).exclude(
        document__text_hash__in=seen.values("text_hash")
    )


def choose(participation: Participation, document_id: int | None = None) -> Slot | None:
    """A place on a system that the worker has met least, in their own lane if possible, on the emptiest summary."""
    study = participation.study
    candidates = unseen(free(study), study, participation.worker_id).select_related("document").order_by("number", "pk")
    if document_id is not None:
        candidates = candidates.filter(document=document_id)
    met = Counter(
        Assignment.objects.filter(worker=participation.worker_id, study=study).values_list("system", flat=True)
    )
    for _, systems in groupby(sorted(study.systems.values_list("pk", flat=True), key=met.__getitem__), met.__getitem__):
        least_met = candidates.filter(system__in=list(systems))
        if slot := least_met.filter(lane=participation.lane).first() or least_met.first():
            return slot
    return None


def for_submission(assignment: Assignment) -> Slot | None:
    """The place that finished work takes: its own, a free one, or else one that is merely held (rule 2)."""
    if assignment.slot is not None:
        return assignment.slot
    unfilled = Slot.objects.filter(document=assignment.document_id, system=assignment.system_id, filled=False)
    return unfilled.order_by(F("held_until").asc(nulls_first=True), "number").first()


def give(slot: Slot, assignment: Assignment, *, held_until: datetime | None = None, filled: bool = False) -> None:
    """Take a place from whoever had it. The caller saves `assignment`."""
    if assignment.slot_id != slot.pk:
        Assignment.objects.filter(slot=slot).update(slot=None)
    slot.held_until, slot.filled = held_until, filled
    slot.save(update_fields=["held_until", "filled"])
    assignment.slot = slot
