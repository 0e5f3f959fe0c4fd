"""One pass over a Prolific study: publish, fetch submissions, pay, and keep the right number of places open."""

import math
from collections import Counter

from qaeval.models import LedgerEntry, Study, Submission
from qaeval.recruiters.prolific import listing, submissions
from qaeval.recruiters.prolific.calls import Calls
from qaeval.recruiters.prolific.client import Client, Json
from qaeval.studies.core import jobs
from qaeval.studies.crowd import slots
from qaeval.studies.pay import budget, ledger
from qaeval.studies.pay.reports import Report

Kind, Status = LedgerEntry.Kind, Submission.Status
_TAKING_A_PLACE = (Status.ACTIVE, Status.SUBMITTED, Status.APPROVED)


def one_pass(held: jobs.Run) -> bool:
    study = held.job.study
    with Client(study.recruiter_options["endpoint"]) as prolific:
        calls = Calls(prolific, study)
        for entry in ledger.open_entries(study).filter(kind__in=(Kind.PREPARE, Kind.PUBLISH)):
            if (entry.state == LedgerEntry.State.PLANNED and not study.is_open) or not ledger.settle(entry, calls):
                return False
        if not study.ledger.filter(kind=Kind.PUBLISH, state=LedgerEntry.State.DONE).exists():
            return False
        listed = prolific.pages("submissions/", study=listing.remote_id(study), ordering="started_at")
        submissions.take_in(study, list(map(_report, listed)))
        ledger.settle_all(held, ledger.open_entries(study).exclude(kind=Kind.EXTEND), calls)

        study.refresh_from_db()
        ledger.settle_all(held, ledger.open_entries(study).filter(kind=Kind.EXTEND) if study.is_open else (), calls)
        remote = calls.remote()
        if study.is_open and _add_places(study, calls, remote):
            remote = calls.remote()
        if action := _action(study, remote):
            calls.transition(action)
    return study.submissions.filter(status=Status.ACTIVE).exists()


def _report(listed: Json) -> Report:
    took = submissions.seconds(listed.get("started_at"), listed.get("completed_at"))
    status = submissions.status(listed["status"])
    return Report(listed["id"], listed["participant_id"], status, took, bool(listed.get("return_requested")))


def _open_places(study: Study, remote: Json) -> int:
    return int(remote["total_available_places"]) - study.submissions.filter(status__in=_TAKING_A_PLACE).count()


def _add_places(study: Study, calls: Calls, remote: Json) -> bool:
    """Places can't be taken back, so they are added only once nobody is working and the lack is certain."""
    if (
        study.submissions.filter(status=Status.ACTIVE).exists()
        or ledger.open_entries(study).filter(kind=Kind.EXTEND).exists()
    ):
        return False
    lacking = Counter(study.slots.filter(filled=False).values_list("document", flat=True))
    people = max([math.ceil(lacking.total() / study.recruiter_options["bundle"]), *lacking.values()])
    # Only more places reopen a completed study.
    wanted = max(people - _open_places(study, remote), bool(people and remote["status"] == "COMPLETED"))
    if not (places := budget.affordable_places(study, wanted)):
        return False
    total = remote["total_available_places"] + places
    entry = ledger.plan(
        study, f"places {total}", Kind.EXTEND, places=places, detail={"total": total}, **ledger.price(study, places)
    )
    return ledger.settle(entry, calls)


def _action(study: Study, remote: Json) -> str:
    """Prolific sends people only while there is a task for them. A full study is paused, since work may be excluded."""
    status = remote["status"].replace("_", " ")
    if study.state == Study.State.CLOSED:
        return "STOP" if status in ("ACTIVE", "PAUSED") else ""
    if study.is_open and slots.free(study).exists():
        return "START" if status in ("PAUSED", "AWAITING REVIEW") and _open_places(study, remote) > 0 else ""
    return "PAUSE" if status == "ACTIVE" else ""
