"""How far the crowd has got."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q
from django.utils import timezone

from qaeval.models import Assignment, Document, Study, System


@dataclass(frozen=True)
class Totals:
    tasks: int
    done: int
    held: int
    surplus: int
    workers: int


@dataclass(frozen=True)
class Cell:
    done: int
    held: int


def totals(study: Study) -> Totals:
    slots = study.slots.aggregate(
        tasks=Count("pk"),
        done=Count("pk", filter=Q(filled=True)),
        held=Count("pk", filter=Q(held_until__gt=timezone.now())),
    )
    submitted = study.assignments.filter(Assignment.SUBMITTED)
    work = submitted.aggregate(
        surplus=Count("pk", filter=Q(counted=False, exclusion="", returned=False)),
        workers=Count("worker", distinct=True),
    )
    return Totals(**slots, **work)


def grid(study: Study, documents: Sequence[Document], systems: Sequence[System]) -> list[tuple[Document, list[Cell]]]:
    """For each of these documents, a cell per system."""
    rows = (
        study.assignments.filter(document__in=documents)
        .values("document", "system")
        .annotate(
            done=Count("pk", filter=Q(counted=True)), held=Count("pk", filter=Q(slot__held_until__gt=timezone.now()))
        )
    )
    cells = {(row["document"], row["system"]): Cell(row["done"], row["held"]) for row in rows}
    return [(document, [cells.get((document.pk, s.pk), Cell(0, 0)) for s in systems]) for document in documents]
