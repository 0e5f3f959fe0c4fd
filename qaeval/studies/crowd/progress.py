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
    """Each count reads an index, or few rows."""
    tasks, unfilled = study.slots.count(), study.slots.filter(filled=False)
    submitted = study.assignments.filter(Assignment.SUBMITTED)
    return Totals(
        tasks=tasks,
        done=tasks - unfilled.count(),
        held=unfilled.filter(held_until__gt=timezone.now()).count(),
        surplus=submitted.filter(counted=False, exclusion="", returned=False).count(),
        workers=submitted.values("worker").distinct().count(),
    )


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
