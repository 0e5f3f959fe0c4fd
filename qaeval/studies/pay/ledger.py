"""The ledger: a call that publishes or pays is planned here, sent at most once at a time, and reconciled.

planned -> sent -> done
             |--> planned    it surely didn't happen
             |--> sent       the outcome is unknown, but the call is safe to repeat
             '--> unclear    the outcome is unknown, and a repeat might pay twice: a person decides
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from typing import Any, ClassVar

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import Hit, LedgerEntry, Study, Submission
from qaeval.safety.redaction import scrub
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log
from qaeval.studies.pay import budget

Kind, State = LedgerEntry.Kind, LedgerEntry.State
OPENING = (Kind.PREPARE, Kind.PUBLISH, Kind.EXTEND)
REFUSED = "refused"
"""In the detail of an opening entry that failed: whether trying it again is pointless."""
AFTER_LEAVING = "after"
"""In the detail of an approval: the status of the submission, if its worker had left."""
_EFFECTS: dict[str, dict[str, object]] = {
    Kind.APPROVE: {"status": Submission.Status.APPROVED},
    Kind.REJECT: {"status": Submission.Status.REJECTED},
    Kind.RETURN: {"return_requested": True},
}


class Refused(QaevalError):
    """The marketplace surely did nothing: it said no, or the request never reached it."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_final(self) -> bool:
        """The request itself is at fault, rather than the network, the key or the pace."""
        return self.status not in (0, 401, 429)


class Unknown(QaevalError):
    """The call may or may not have taken effect."""


class Caller(ABC):
    """Makes a marketplace's calls. Its methods raise `Refused` or `Unknown`."""

    retries_by_itself: ClassVar[bool] = False

    def get_ready(self, entry: LedgerEntry) -> None:
        """Any steps before the call that neither publish nor pay. They may fill in the entry."""
        return None

    @abstractmethod
    def send(self, entry: LedgerEntry) -> bool:
        """Make the call, and say whether the reply confirms its effect."""

    @abstractmethod
    def happened(self, entry: LedgerEntry) -> bool:
        """Look the effect up."""

    @abstractmethod
    def is_safe_to_repeat(self, entry: LedgerEntry) -> bool:
        """Whether the marketplace itself would turn a repeat into nothing."""


def plan(study: Study, key: str, kind: LedgerEntry.Kind, **fields: Any) -> LedgerEntry:
    """The entry with this key, made if it is new. New places and bonuses must fit the budget."""
    return _plan(study, key, kind, kind in (*LedgerEntry.PLACES, Kind.BONUS), fields)


def plan_debt(study: Study, key: str, **fields: Any) -> LedgerEntry:
    """A bonus that is owed, whatever the budget."""
    return _plan(study, key, Kind.BONUS, False, fields)


def _plan(study: Study, key: str, kind: LedgerEntry.Kind, capped: bool, fields: dict[str, Any]) -> LedgerEntry:
    with locked(study):
        entry = study.ledger.filter(key=key).first()
        if entry is None or entry.state == State.CANCELLED:
            if entry:
                study.ledger.filter(pk=entry.pk).update(key=f"cancelled {entry.pk}")
            entry = LedgerEntry(study=study, key=key, kind=kind, currency=study.currency, **fields)
            if capped:
                budget.require(study, entry.cost)
            entry.save()
        return entry


def open_entries(study: Study) -> QuerySet[LedgerEntry]:
    return study.ledger.filter(state__in=LedgerEntry.OPEN).select_related("submission", "hit")


def cancel(entries: QuerySet[LedgerEntry], why: str) -> None:
    """Those of them that haven't been sent."""
    entries.filter(state=State.PLANNED).update(state=State.CANCELLED, error=why)


def settle_all(held: jobs.Run, entries: Iterable[LedgerEntry], caller: Caller) -> None:
    for done, entry in enumerate(todo := list(entries), 1):
        settle(entry, caller)
        held.report(done, len(todo))


def settle(entry: LedgerEntry, caller: Caller) -> bool:
    """Take an entry as far as it can go now, and say whether it is done. Its trouble is noted on the entry."""
    try:
        if entry.state in (State.SENT, State.UNCLEAR):
            _reconcile(entry, caller)
        elif entry.state == State.PLANNED and not _waits_its_turn(entry):
            _send(entry, caller)
    except (Refused, Unknown) as error:
        final = {REFUSED: isinstance(error, Refused) and error.is_final} if entry.kind in OPENING else {}
        _move(entry, entry.state, error=scrub(str(error)), detail=entry.detail | final)
    return entry.state == State.DONE


def mark_done(entry: LedgerEntry) -> None:
    """What has happened is recorded, whatever became of the row in the meantime."""
    entry.state, entry.error, entry.settled_at = State.DONE, "", timezone.now()
    with transaction.atomic():
        entry.save(update_fields=["state", "error", "settled_at", "external_id"])
        Submission.objects.filter(pk=entry.submission_id or 0).update(**_EFFECTS.get(entry.kind, {}))
        if entry.kind == Kind.DELETE:
            Hit.objects.filter(pk=entry.hit_id or 0).update(deleted=True)


def decide(study: Study, entry: LedgerEntry, outcome: str, actor: str) -> None:
    """A person's word on an entry: it is `done`, it must be sent `again`, or it is to be `cancelled`."""
    state = {"done": State.DONE, "again": State.PLANNED, "cancelled": State.CANCELLED}.get(outcome)
    with locked(study):
        entry.refresh_from_db()
        if outcome not in choices(study, entry) or not _move(entry, state, error=""):
            raise QaevalError("This entry has moved on. Look at it again.")
        if state == State.DONE:
            mark_done(entry)
        jobs.sync_soon(study)
        log(
            study,
            f"Ledger entry {entry.pk} ({entry.kind}, {money.text(entry.amount, entry.currency)}): {outcome}.",
            actor,
        )


def choices(study: Study, entry: LedgerEntry) -> list[str]:
    """What a person may decide about an entry."""
    optional = entry.kind in (Kind.BONUS, Kind.REJECT, Kind.RETURN, Kind.MESSAGE) or AFTER_LEAVING in entry.detail
    if entry.state == State.UNCLEAR:
        return ["done", "again"] + ["cancelled"] * optional
    if entry.state != State.PLANNED:
        return []
    by_hand = ["done"] if study.recruiter_options.get("by_hand") else []
    return by_hand + ["cancelled"] * optional


def _reconcile(entry: LedgerEntry, caller: Caller) -> None:
    if caller.happened(entry):
        mark_done(entry)
    elif entry.state == State.SENT and caller.is_safe_to_repeat(entry):
        _send(entry, caller)
    elif entry.state == State.SENT and timezone.now() - (entry.sent_at or entry.created_at) > _patience(entry):
        # A second empty draft costs nothing, and by now the first would have shown up.
        _move(entry, State.PLANNED if entry.kind == Kind.PREPARE else State.UNCLEAR)


def _send(entry: LedgerEntry, caller: Caller) -> None:
    first_time = entry.state == State.PLANNED
    if first_time:
        caller.get_ready(entry)
        ready = {name: getattr(entry, name) for name in ("detail", "external_id", "fee")}
        if not _move(entry, State.SENT, sent_at=timezone.now(), error="", **ready):
            return
    try:
        confirmed = caller.send(entry)
    except Refused:
        # A client's own retry is refused when its first try got through. If this look-up fails, the entry stays sent.
        if (caller.retries_by_itself or caller.is_safe_to_repeat(entry)) and caller.happened(entry):
            return mark_done(entry)
        if first_time:
            _move(entry, State.PLANNED)
        raise
    if confirmed:
        mark_done(entry)


def _waits_its_turn(entry: LedgerEntry) -> bool:
    """A bonus is confirmed by counting a submission's bonuses, which works only for one at a time."""
    others = LedgerEntry.objects.filter(submission=entry.submission_id, kind=Kind.BONUS)
    return entry.kind == Kind.BONUS and others.filter(state__in=(State.SENT, State.UNCLEAR)).exists()


def _move(entry: LedgerEntry, state: str | None, **fields: Any) -> bool:
    """Change the row only if nobody else has, so that two workers can never both send it."""
    fields["state"] = state
    if moved := LedgerEntry.objects.filter(pk=entry.pk, state=entry.state, sent_at=entry.sent_at).update(**fields):
        for name, value in fields.items():
            setattr(entry, name, value)
    return bool(moved)


def _patience(entry: LedgerEntry) -> timedelta:
    """How long an effect may take to show. A bonus is paid in the background; a draft is not."""
    return timedelta(seconds=settings.QAEVAL_RECONCILE_SECONDS / (15 if entry.kind == Kind.PREPARE else 1))


def price(study: Study, places: int, hit: Hit | None = None) -> dict[str, Decimal]:
    """The `amount` and `fee` of this many places. A HIT keeps the fee that it was published at."""
    terms = budget.Terms.of(study)
    published = hit and hit.entries.filter(kind=Kind.PUBLISH, places__gt=0).first()
    fee = published.fee / published.places if published else terms.fee
    return {"amount": terms.reward * places, "fee": money.rounded(fee * places)}


def places_bought(study: Study) -> Counter[int | None]:
    """By HIT, and under None where there are no HITs."""
    bought = study.ledger.filter(kind__in=LedgerEntry.PLACES, state=State.DONE).order_by()
    return Counter(dict(bought.values_list("hit").annotate(Sum("places"))))
