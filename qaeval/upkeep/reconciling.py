"""After a restore: entering in the ledger the places and bonuses that only the marketplace remembers."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import Hit, LedgerEntry, Study, Submission
from qaeval.phrases import count
from qaeval.recruiters.mturk import client as mturk
from qaeval.recruiters.prolific import listing
from qaeval.recruiters.prolific.client import Client
from qaeval.studies.core.access import locked, log
from qaeval.studies.crowd.identities import ERASED
from qaeval.studies.pay import ledger, payments
from qaeval.upkeep.precautions import HELD_BUDGET

Kind, State, Status = LedgerEntry.Kind, LedgerEntry.State, Submission.Status


@dataclass
class Found:
    places: dict[Hit | None, int] = field(default_factory=dict)
    """For each HIT. Under None are a Prolific study's places, or those of HITs that the backup doesn't know."""
    bonuses: dict[Submission, list[Decimal]] = field(default_factory=dict)
    unknown_hits: list[str] = field(default_factory=list)


def require_restored(study: Study) -> None:
    if HELD_BUDGET not in study.recruiter_options:
        raise QaevalError(f"{study.slug} isn't on hold after a restore, so there is nothing to reconcile.")


def reconcile(study: Study, actor: str) -> list[str]:
    """Run it after a sync, which brings in the submissions and looks up the entries that the backup has."""
    found = _on_mturk(study) if study.recruiter == "mturk" else _on_prolific(study)
    with locked(study):
        require_restored(study)
        places, bonuses = _enter_places(study, found), _enter_bonuses(study, found)
        held = Decimal(study.recruiter_options.pop(HELD_BUDGET))
        study.budget = study.budget or held
        study.save(update_fields=["budget", "recruiter_options"])
        lines = [
            f"Added {count(places, 'place')} and {count(bonuses, 'bonus', 'bonuses')} to the ledger, "
            f"and set the budget to {money.text(study.budget, study.currency)}."
        ]
        if found.unknown_hits:
            names = ", ".join(found.unknown_hits)
            lines.append(f"Expired HITs that were made after the backup. Approve their work on MTurk: {names}.")
        log(study, " ".join(lines), actor)
    return lines


def _on_prolific(study: Study) -> Found:
    found = Found()
    if not study.ledger.filter(kind=Kind.PUBLISH, state=State.DONE).exists():
        return found
    with Client(study.recruiter_options["endpoint"]) as prolific:
        found.places[None] = prolific.get(f"studies/{listing.remote_id(study)}/")["total_available_places"]
        for submission in _payable(study):
            paid = prolific.get(f"submissions/{submission.external_id}/").get("bonus_payments") or ()
            found.bonuses[submission] = [Decimal(str(cents)) / 100 for cents in paid]
    return found


def _on_mturk(study: Study) -> Found:
    found, ours = Found({None: 0}), {hit.hit_id: hit for hit in Hit.objects.filter(document__study=study)}
    with mturk.connect(study.recruiter_options["endpoint"]) as client:
        for remote in client.get_paginator("list_hits").paginate().search("HITs"):
            if hit := ours.get(remote["HITId"]):
                found.places[hit] = remote["MaxAssignments"]
            elif study.public_key in remote.get("Question", ""):
                # Nothing says which document it was for, so its workers would find no task.
                client.update_expiration_for_hit(HITId=remote["HITId"], ExpireAt=datetime.fromtimestamp(0, UTC))
                found.places[None] += remote["MaxAssignments"]
                found.unknown_hits.append(remote["HITId"])
        for submission in _payable(study).exclude(hit__deleted=True):
            pages = client.get_paginator("list_bonus_payments").paginate(AssignmentId=submission.external_id)
            found.bonuses[submission] = [Decimal(bonus["BonusAmount"]) for bonus in pages.search("BonusPayments")]
    return found


def _payable(study: Study) -> QuerySet[Submission]:
    return study.submissions.exclude(external_id__startswith=ERASED)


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
