"""After a restore: entering in the ledger the places and bonuses that only the marketplace remembers."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from django.utils import timezone

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import Job, LedgerEntry, Study, Submission
from qaeval.phrases import count
from qaeval.recruiters import registry
from qaeval.recruiters.base import Found
from qaeval.studies.core.access import locked, log
from qaeval.studies.crowd.identities import ERASED
from qaeval.studies.pay import budget, ledger, payments

Kind, State, Status = LedgerEntry.Kind, LedgerEntry.State, Submission.Status
REQUESTED_BY = "reconcile_requested_by"
"""Among a study's recruiter options, until it is reconciled."""
_DONE = "Reconciled."


def require_restored(study: Study) -> None:
    if not budget.is_held(study):
        raise QaevalError(f"{study.slug} isn't on hold after a restore, so there is nothing to reconcile.")


def request(study: Study, actor: str) -> Job:
    """Ask for a sync that ends by reconciling. If it fails, the next one that succeeds does so."""
    with locked(study):
        require_restored(study)
        study.recruiter_options[REQUESTED_BY] = actor
        study.save(update_fields=["recruiter_options"])
        return registry.request_sync(study)


@contextmanager
def afterwards(study: Study) -> Iterator[None]:
    """Around a sync. One that began before the request may have missed something, and doesn't count."""
    actor = study.recruiter_options.get(REQUESTED_BY)
    yield
    if actor is not None:
        reconcile(study, actor)


def outcome(study: Study) -> str:
    return study.events.filter(text__startswith=_DONE).values_list("text", flat=True).first() or ""


def reconcile(study: Study, actor: str) -> list[str]:
    """Run it after a sync, which brings in the submissions and looks up the entries that the backup has."""
    found = registry.paying(study).look_up(study, study.submissions.exclude(external_id__startswith=ERASED))
    with locked(study):
        require_restored(study)
        places, bonuses = _enter_places(study, found), _enter_bonuses(study, found)
        held = Decimal(study.recruiter_options.pop(budget.HELD_BUDGET))
        study.recruiter_options.pop(REQUESTED_BY, None)
        study.budget = study.budget or held
        study.save(update_fields=["budget", "recruiter_options"])
        lines = [
            f"{_DONE} Added {count(places, 'place')} and {count(bonuses, 'bonus', 'bonuses')} to the ledger, "
            f"and set the budget to {money.text(study.budget, study.currency)}.",
            *found.notes,
        ]
        log(study, " ".join(lines), actor)
    return lines


def _enter_places(study: Study, found: Found) -> int:
    entered = 0
    for hit, total in found.places.items():
        known = study.ledger.filter(kind__in=(Kind.PUBLISH, Kind.EXTEND), hit=hit, state=State.DONE)
        if (places := total - sum(known.values_list("places", flat=True))) > 0:
            _enter(study, "places", Kind.EXTEND, hit=hit, places=places, **ledger.price(study, places))
            entered += places
    return entered


def _enter_bonuses(study: Study, found: Found) -> int:
    """What a bonus was for is lost. It is entered as the one that qaeval would otherwise offer to pay again."""
    entered = 0
    for submission, amounts in found.bonuses.items():
        known = submission.entries.filter(kind=Kind.BONUS, state=State.DONE).values_list("amount", flat=True)
        occasion = payments.UNPAID if submission.status in (Status.TIMED_OUT, Status.RETURNED) else payments.TOP_UP
        for amount in (Counter(amounts) - Counter(known)).elements():
            fee = payments.cost_of_bonuses(study, [amount]) - amount
            _enter(study, occasion, Kind.BONUS, submission=submission, amount=amount, fee=fee)
            entered += 1
    return entered


def _enter(study: Study, occasion: str, kind: LedgerEntry.Kind, **fields: Any) -> None:
    done = {"state": State.DONE, "settled_at": timezone.now(), "actor": "marketplace", "currency": study.currency}
    study.ledger.create(key=f"{occasion} found {study.ledger.count()}", kind=kind, **done, **fields)
