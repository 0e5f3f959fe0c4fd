"""One pass over a Prolific study: publish, take in its news, pay, and keep the right number of places open."""

from qaeval.models import LedgerEntry, Study, Submission
from qaeval.recruiters.prolific import accounts, listing, places, submissions
from qaeval.recruiters.prolific.calls import Calls
from qaeval.recruiters.prolific.client import Client, Json
from qaeval.studies.core import jobs
from qaeval.studies.pay import ledger, payments
from qaeval.studies.pay.reports import Report

Kind, State, Status = LedgerEntry.Kind, LedgerEntry.State, Submission.Status


def one_pass(held: jobs.Run) -> bool:
    study = held.job.study
    with Client(study.recruiter_options["endpoint"]) as prolific:
        calls = Calls(prolific, study)
        for entry in ledger.open_entries(study).filter(kind__in=(Kind.PREPARE, Kind.PUBLISH)):
            if (entry.state == State.PLANNED and not study.is_open) or not ledger.settle(entry, calls):
                return False
        if not study.ledger.filter(kind=Kind.PUBLISH, state=State.DONE).exists():
            return False

        remote = calls.remote()
        listed = prolific.pages("submissions/", study=listing.remote_id(study), ordering="started_at")
        reports = [_report(study, each) for each in listed]
        places.follow(study, calls, remote, reports)
        unrecorded = submissions.record(study, reports)
        payable = ledger.open_entries(study).filter(submission__isnull=False)
        ledger.settle_all(held, payable.exclude(state=State.PLANNED), calls)
        accounts.follow(study, prolific, reports)

        payments.approve_finished(study)
        due = list(payable.filter(state=State.PLANNED).exclude(kind=Kind.MESSAGE))
        ledger.settle_all(held, due, calls)
        ledger.settle_all(held, payable.filter(state=State.PLANNED, kind=Kind.MESSAGE), calls)
        done = {entry.kind for entry in due if entry.state == State.DONE}
        if Kind.APPROVE in done:
            accounts.follow(study, prolific, reports)
        changing = places.steer(study, calls, remote, unrecorded, rejected=Kind.REJECT in done)
    return changing or any(report.status == Status.ACTIVE for report in reports)


def _report(study: Study, listed: Json) -> Report:
    took = submissions.seconds(listed.get("started_at"), listed.get("completed_at"))
    code, asked = listed.get("study_code"), bool(listed.get("return_requested"))
    return submissions.report(study, listed["id"], listed["participant_id"], listed["status"], took, code, asked)
