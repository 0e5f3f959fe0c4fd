"""One pass over a study's HITs: publish, list or unlist, fetch submissions, approve."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.models import Assignment, Hit, HitSubmission, Study
from qaeval.recruiters.mturk import publishing
from qaeval.recruiters.mturk.client import connect
from qaeval.recruiters.mturk.documents import form_fields
from qaeval.studies import jobs
from qaeval.workers import tokens

if TYPE_CHECKING:
    from mypy_boto3_mturk import MTurkClient
    from mypy_boto3_mturk.type_defs import AssignmentTypeDef

EVERY = timedelta(minutes=1)
RECEIPT_FIELD = "receipt"


def receipt(assignment: Assignment) -> str:
    """All that MTurk gets of a worker's answers: proof that they are stored here."""
    return tokens.sign("mturk.receipt", assignment.pk)


def sync(held: jobs.Run) -> None:
    study = held.job.study
    # A rehearsal's stand-in ends with the rehearsal, which therefore asks for each pass itself.
    held.again_after = None if study.simulated else EVERY
    wanting = study.documents.filter(hit=None, slots__filled=False).distinct()
    Hit.objects.bulk_create([Hit(document=document) for document in wanting], ignore_conflicts=True)
    hits = list(Hit.objects.filter(document__study=study).order_by("pk"))
    busy, refusals = False, []
    with connect(study.recruiter_options["endpoint"]) as client:
        hit_type = ""
        for done, hit in enumerate(hits):
            held.report(done, len(hits))
            study.refresh_from_db(fields=["state"])
            try:
                if not hit.hit_id and study.is_open:
                    hit_type = hit_type or publishing.create_hit_type(client, study)
                    publishing.publish(client, study, hit, hit_type)
                elif not hit.hit_id and hit.requested_at:
                    hit.hit_id = publishing.find(client, hit)
                    hit.save(update_fields=["hit_id"])
                if hit.hit_id:
                    busy |= _update_listing(client, study, hit)
                    _collect(client, hit)
            except client.exceptions.RequestError as error:
                # One HIT's trouble must not keep the workers of the others unpaid.
                refusals.append(str(error))
    held.report(len(hits), len(hits))
    if refusals:
        raise QaevalError(
            f"MTurk refused {len(refusals)} of {len(hits)} HITs, which will be tried again. {refusals[0]}"
        )
    if study.state == Study.State.CLOSED and not busy:
        held.again_after = None


def _update_listing(client: "MTurkClient", study: Study, hit: Hit) -> bool:
    """Keep a HIT listed exactly while the study is open. Says whether more work may still come in."""
    remote = client.get_hit(HITId=hit.hit_id)["HIT"]
    left = remote["Expiration"] - timezone.now()
    if study.is_open and left < publishing.LIFETIME / 2:
        client.update_expiration_for_hit(HITId=hit.hit_id, ExpireAt=timezone.now() + publishing.LIFETIME)
    elif not study.is_open and left > timedelta():
        client.update_expiration_for_hit(HITId=hit.hit_id, ExpireAt=datetime.fromtimestamp(0, UTC))
        remote = client.get_hit(HITId=hit.hit_id)["HIT"]
    return remote["NumberOfAssignmentsPending"] > 0


def _collect(client: "MTurkClient", hit: Hit) -> None:
    """Record each submission, then approve those whose answers are here, surplus or not.

    MTurk pays an assignment at most once and reports its status, so a pass that is killed or repeated is harmless.
    """
    known = {submission.external_id: submission for submission in hit.submissions.all()}
    pages = client.get_paginator("list_assignments_for_hit").paginate(
        HITId=hit.hit_id, PaginationConfig={"PageSize": 100}
    )
    for remote in [remote for listing in pages for remote in listing["Assignments"]]:
        submission = known.get(remote["AssignmentId"])
        if submission is None or submission.status != remote["AssignmentStatus"]:
            known[remote["AssignmentId"]], _ = HitSubmission.objects.update_or_create(
                hit=hit,
                external_id=remote["AssignmentId"],
                defaults={
                    "worker_name": remote["WorkerId"],
                    "status": remote["AssignmentStatus"],
                    "assignment": _our_work(hit, remote),
                },
            )
    for submission in known.values():
        if submission.status == "Submitted" and submission.assignment_id:
            client.approve_assignment(AssignmentId=submission.external_id)
            submission.status = "Approved"
            submission.save(update_fields=["status"])


def _our_work(hit: Hit, remote: "AssignmentTypeDef") -> Assignment | None:
    finished = Assignment.objects.filter(document=hit.document_id, imported=False, submitted_at__isnull=False)
    assignment = finished.filter(worker__name=remote["WorkerId"]).first()
    shown = form_fields(remote.get("Answer", "")).get(RECEIPT_FIELD)
    return assignment if assignment and shown == receipt(assignment) else None
