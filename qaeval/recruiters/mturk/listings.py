"""Whether each HIT is on offer. qaeval lists again only what it expired itself."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from django.db.models import Q
from django.utils import timezone

from qaeval.models import Halt, Hit, LedgerEntry, Study, Submission
from qaeval.phrases import count, listing
from qaeval.recruiters.base import Notice
from qaeval.recruiters.mturk.calls import LIFETIME
from qaeval.studies.lifecycle import halts
from qaeval.studies.pay import ledger

if TYPE_CHECKING:
    from mypy_boto3_mturk import MTurkClient
    from mypy_boto3_mturk.type_defs import HITTypeDef

Kind, State = LedgerEntry.Kind, LedgerEntry.State
_CLOCKS_DIFFER_BY = timedelta(minutes=5)


def read(client: "MTurkClient", study: Study, hit: Hit) -> "HITTypeDef | None":
    """None if it is deleted."""
    try:
        remote = client.get_hit(HITId=hit.hit_id)["HIT"]
    except client.exceptions.RequestError as error:
        if "does not exist" not in str(error):
            raise
        remote = None
    if remote is None or remote["HITStatus"] == "Disposed":
        if not ledger.open_entries(study).filter(kind=Kind.DELETE, hit=hit).exists():
            _note(hit, Halt.STOPPED, deleted=True)
        return None
    if _time_left(remote) > _CLOCKS_DIFFER_BY:
        _note(hit, Halt.NONE)
    elif hit.halt != Halt.OURS:
        _note(hit, Halt.PAUSED)
    return remote


def update(client: "MTurkClient", hit: Hit, remote: "HITTypeDef", *, listed: bool) -> None:
    if hit.halt in halts.OUTSIDE:
        return
    if listed and _time_left(remote) < LIFETIME / 2:
        client.update_expiration_for_hit(HITId=hit.hit_id, ExpireAt=timezone.now() + LIFETIME)
        _note(hit, Halt.NONE)
    elif not listed and hit.halt != Halt.OURS:
        _note(hit, Halt.OURS)  # First, since the reply may be lost.
        client.update_expiration_for_hit(HITId=hit.hit_id, ExpireAt=datetime.fromtimestamp(0, UTC))
        remote.update(client.get_hit(HITId=hit.hit_id)["HIT"])  # Someone may just have accepted it.


def give_up_on_deleted(study: Study) -> None:
    """MTurk says no more about a deleted HIT's work, and pays nothing more for it."""
    stuck = ledger.open_entries(study).filter(Q(hit__deleted=True) | Q(submission__hit__deleted=True))
    why = "The HIT has been deleted."
    ledger.cancel(stuck, why)
    stuck.filter(state=State.SENT).update(state=State.UNCLEAR, error=why)
    undecided = study.submissions.filter(hit__deleted=True, status=Submission.Status.SUBMITTED)
    undecided.update(status=Submission.Status.OTHER)


def notices(study: Study) -> list[str]:
    lines = []
    for halt, what in {Halt.PAUSED: "expired", Halt.STOPPED: "deleted"}.items():
        if study.state != Study.State.CLOSED and (
            ids := list(halts.hits(study, halt).values_list("hit_id", flat=True))
        ):
            lines.append(
                f"MTurk shows {count(len(ids), 'HIT')} as {what}, and not by qaeval: {listing(ids, 3)}. Those "
                "documents get no more workers until you reopen the study."
            )
    if unknown := study.submissions.filter(status=Submission.Status.OTHER).count():
        lines.append(
            f"A HIT was deleted before qaeval saw the decision on {count(unknown, 'submission')}. The Money tab lacks "
            "whatever was paid for that."
        )
    return list(map(Notice, lines))


def _time_left(remote: "HITTypeDef") -> timedelta:
    return remote["Expiration"] - timezone.now()


def _note(hit: Hit, halt: Halt, *, deleted: bool = False) -> None:
    """Only a change is written, so a request to reopen that came in during the pass is kept."""
    if (hit.halt, hit.deleted) != (halt, deleted):
        hit.halt, hit.deleted = halt, deleted
        hit.save(update_fields=["halt", "deleted"])
