"""What Prolific's word on a submission means here, whether it comes from the API or from an export."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from django.db.models import Count, QuerySet

from qaeval.models import Study, Submission
from qaeval.studies.crowd import counting
from qaeval.studies.pay import payments
from qaeval.studies.pay.reports import Recorder, Report

Status = Submission.Status
_STATUSES = {
    "RESERVED": Status.ACTIVE,
    "ACTIVE": Status.ACTIVE,
    "AWAITING REVIEW": Status.SUBMITTED,
    "APPROVED": Status.APPROVED,
    "PARTIALLY APPROVED": Status.APPROVED,
    "REJECTED": Status.REJECTED,
    "RETURNED": Status.RETURNED,
    "TIMED OUT": Status.TIMED_OUT,
}


def status(name: str) -> Submission.Status:
    return _STATUSES.get(name.upper().replace("_", " ").replace("-", " "), Status.OTHER)


def seconds(started: str | None, completed: str | None) -> int | None:
    with suppress(TypeError, ValueError):
        return max(
            0, round((datetime.fromisoformat(completed or "") - datetime.fromisoformat(started or "")).total_seconds())
        )
    return None


def claimed(study: Study) -> QuerySet[Submission]:
    """The submissions that stand for a participant's work, so that a second one can't be paid for it too."""
    return study.submissions.filter(finished=True, worker__isnull=False, status__in=(Status.SUBMITTED, Status.APPROVED))


def take_in(study: Study, reports: Iterable[Report]) -> None:
    """Record the reports, stop counting returned work, free the tasks of those who left, and approve what is due."""
    recorder = Recorder(study)
    for report in reports:
        recorder.record(report)

    here, work = study.submissions.filter(worker__isnull=False), study.assignments.filter(imported=False)
    standing = here.exclude(status=Status.RETURNED).values("worker")
    counting.set_returned(study, work.exclude(worker__in=standing), True)
    counting.set_returned(study, work.filter(worker__in=standing), False)
    counting.release(study, work.exclude(worker__in=here.filter(status=Status.ACTIVE).values("worker")))
    tasks = work.filter(submitted_at__isnull=False).values("worker").annotate(done=Count("pk"))
    whole_bundle = tasks.filter(done__gte=study.recruiter_options["bundle"]).values("worker")
    here.filter(finished=False, worker__in=whole_bundle).exclude(worker__in=claimed(study).values("worker")).update(
        finished=True
    )
    payments.approve_finished(study)
