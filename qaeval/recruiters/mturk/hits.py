"""Going over all of a study's HITs: to delete them, and to learn what was spent on them."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from qaeval.errors import QaevalError
from qaeval.models import Hit, LedgerEntry, Study, Submission
from qaeval.phrases import listing
from qaeval.recruiters.base import Found
from qaeval.recruiters.mturk.client import connect
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log
from qaeval.studies.pay import ledger, payments

if TYPE_CHECKING:
    from mypy_boto3_mturk import MTurkClient
    from mypy_boto3_mturk.type_defs import HITTypeDef


def can_be_deleted(study: Study) -> bool:
    return study.state == Study.State.CLOSED and Hit.objects.filter(document__study=study, deleted=False).exists()


def delete(study: Study, actor: str) -> list[str]:
    """MTurk deletes a HIT only once all its work is decided. Afterwards nothing more can be paid for it."""
    with locked(study):
        if study.state != Study.State.CLOSED or payments.undecided(study) or ledger.open_entries(study).exists():
            raise QaevalError("Close the study, decide every submission and let the payments finish first.")
        for hit in Hit.objects.filter(document__study=study, deleted=False).exclude(hit_id=""):
            ledger.plan(study, f"delete {hit.pk}", LedgerEntry.Kind.DELETE, hit=hit, actor=actor)
        log(study, "Asked MTurk to delete the HITs.", actor)
        jobs.sync_soon(study)
    return ["The HITs will be deleted at the next sync."]


def require_unpublished(client: "MTurkClient", study: Study) -> None:
    """A restored backup may have it as a draft, though it was launched since."""
    if ids := [remote["HITId"] for remote in _listed(client, study)]:
        raise QaevalError(
            f"MTurk already has this study's HITs: {listing(ids, 3)}. It was launched after the backup that was "
            "restored. Expire them and pay their workers there, then launch a clone."
        )


def _listed(client: "MTurkClient", study: Study) -> list["HITTypeDef"]:
    every = client.get_paginator("list_hits").paginate(PaginationConfig={"PageSize": 100}).search("HITs")
    return [hit for hit in every if study.public_key in hit.get("Question", "") and hit["HITStatus"] != "Disposed"]


def look_up(study: Study, submissions: QuerySet[Submission]) -> Found:
    """The sync before it has entered the bonuses."""
    found, unknown = Found({None: 0}), []
    ours = {hit.hit_id: hit for hit in Hit.objects.filter(document__study=study)}
    with connect(study.recruiter_options["endpoint"]) as client:
        for remote in _listed(client, study):
            if hit := ours.get(remote["HITId"]):
                found.places[hit] = remote["MaxAssignments"]
            else:
                # Nothing says which document it was for, so its workers would find no task.
                client.update_expiration_for_hit(HITId=remote["HITId"], ExpireAt=datetime.fromtimestamp(0, UTC))
                found.places[None] += remote["MaxAssignments"]
                unknown.append(remote["HITId"])
    if unknown:
        found.notes.append(
            f"Expired HITs that were made after the backup. Approve their work on MTurk: {', '.join(unknown)}."
        )
    return found
