"""Saying whom an action will affect, and for how much, before it acts.

The action itself is run and then rolled back, so a preview can't differ from what it would do.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import LedgerEntry, Study
from qaeval.studies.core.access import locked
from qaeval.studies.pay import balances


@dataclass(frozen=True)
class Effect:
    entry: LedgerEntry
    had: Decimal
    """What the submission was paid before."""

    @property
    def whom(self) -> str:
        submission = self.entry.submission
        return submission.worker.name if submission and submission.worker else "erased"

    @property
    def what(self) -> str:
        """The task that a HIT's submission pays for, or else the submission's id."""
        submission = self.entry.submission
        if submission and submission.assignment:
            return submission.assignment.document_key
        return submission.external_id if submission else ""


@dataclass(frozen=True)
class Preview:
    effects: list[Effect]

    @property
    def cost(self) -> Decimal:
        return money.total(effect.entry.cost for effect in self.effects)

    @property
    def digest(self) -> str:
        """Stands for exactly these people, steps and amounts."""
        steps = [f"{e.entry.submission_id} {e.entry.kind} {e.entry.amount}" for e in self.effects]
        return hashlib.sha256("\n".join(sorted(steps)).encode()).hexdigest()[:16]


def of(study: Study, action: Callable[[], int]) -> Preview:
    with locked(study), transaction.atomic():
        preview = _run(study, action)[1]
        transaction.set_rollback(True)
    return preview


def carry_out(study: Study, action: Callable[[], int], agreed: str = "") -> int:
    """With `agreed`, a preview's digest, it is refused if it would now do anything else. A repeat does nothing."""
    with locked(study):
        changed, preview = _run(study, action)
        if agreed and preview.effects and preview.digest != agreed:
            raise QaevalError("The people or the amounts have changed since you saw them, so nothing was done.")
    return changed


def _run(study: Study, action: Callable[[], int]) -> tuple[int, Preview]:
    had = {balance.submission.pk: balance.paid + balance.under_way for balance in balances.of(study)}
    last = study.ledger.values_list("pk", flat=True).last() or 0
    changed = action()
    new = study.ledger.filter(pk__gt=last, submission__isnull=False)
    entries = new.select_related("submission__worker", "submission__assignment")
    return changed, Preview([Effect(entry, had.get(entry.submission_id or 0, money.ZERO)) for entry in entries])
