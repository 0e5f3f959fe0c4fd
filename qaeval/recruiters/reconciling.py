"""After a restore: entering in the ledger the places and bonuses that only the marketplace remembers."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import Job, LedgerEntry, Study, Submission
from qaeval.phrases import count
from qaeval.recruiters import registry
from qaeval.recruiters.base import Found as Found
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log
from qaeval.studies.crowd.identities import ERASED
from qaeval.studies.pay import budget, outside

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
        outside.enter_places(study, found.places)
        outside.enter_bonuses(study, found.bonuses)
        entered = study.ledger.filter(actor=outside.ACTOR)
        places, bonuses = sum(entered.values_list("places", flat=True)), entered.filter(kind=Kind.BONUS).count()
        held = Decimal(study.recruiter_options.pop(budget.HELD_BUDGET))
        study.recruiter_options.pop(REQUESTED_BY, None)
        study.budget = study.budget or held
        study.save(update_fields=["budget", "recruiter_options"])
        lines = [
            f"{_DONE} The ledger has {count(places, 'place')} and {count(bonuses, 'bonus', 'bonuses')} that only the "
            f"marketplace knew of, and the budget is {money.text(study.budget, study.currency)}.",
            *found.notes,
        ]
        log(study, " ".join(lines), actor)
        jobs.sync_soon(study)  # For the payments that the hold kept back.
    return lines
