"""What Prolific's word on a submission means here, whether it comes from the API or from an export."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from django.db.models import Count, Q, QuerySet

from qaeval.models import Study, Submission, Worker
from qaeval.studies.core.access import locked
from qaeval.studies.crowd import counting
from qaeval.studies.pay import payments
from qaeval.studies.pay.reports import Recorder, Report

Status = Submission.Status
_RETURN_CODES = ("no_work_code", "no_consent_code")
_STATUSES = {
    "RESERVED": Status.ACTIVE,
    "ACTIVE": Status.ACTIVE,
    "AWAITING REVIEW": Status.SUBMITTED,
    "APPROVED": Status.APPROVED,
    "PARTIALLY APPROVED": Status.PARTLY,
    "REJECTED": Status.REJECTED,
    "RETURNED": Status.RETURNED,
    "TIMED OUT": Status.TIMED_OUT,
}
_PASSING = ("PROCESSING", "UNKNOWN")


def spelt(name: str) -> str:
    """Prolific writes a status in several ways."""
    return name.upper().replace("_", " ").replace("-", " ")


def status(name: str) -> Submission.Status:
    return Status.ACTIVE if spelt(name) in _PASSING else _STATUSES.get(spelt(name), Status.OTHER)


def report(study: Study, key: str, worker: str, state: str, took: int | None, code: str | None, asked: bool) -> Report:
    """`asked` is whether a return was requested. Two of our codes do that by themselves."""
    no_work, no_consent = (bool(code) and code == study.recruiter_options.get(name) for name in _RETURN_CODES)
    return Report(
        key, worker, status(state), took, asked or no_work or no_consent, spelt(state) in _PASSING, no_consent
    )


def seconds(started: str | None, completed: str | None) -> int | None:
    with suppress(TypeError, ValueError):
        return max(
            0, round((datetime.fromisoformat(completed or "") - datetime.fromisoformat(started or "")).total_seconds())
        )
    return None


def claimed(study: Study) -> QuerySet[Submission]:
    """The submissions that stand for a participant's work, so that a second one can't be paid for it too."""
    paid_for = (Status.SUBMITTED, Status.APPROVED, Status.PARTLY)
    return study.submissions.filter(finished=True, worker__isnull=False, status__in=paid_for)


def take_in(study: Study, reports: Iterable[Report]) -> None:
    record(study, reports)
    payments.approve_finished(study)


def record(study: Study, reports: Iterable[Report]) -> int:
    """Record the reports, stop counting returned work, and free the tasks of those who left.

    Returns how many people hold a place without a row here, since they didn't consent.
    """
    unrecorded = 0
    recorder, consented = Recorder(study), set(study.participations.values_list("worker__name", flat=True))
    for each in reports:
        known = recorder.known(each.external_id)
        if each.declined and (each.worker in consented or (known and (known.erased_tasks or known.finished))):
            recorder.record(replace(each, declined=False))
        elif each.declined:
            unrecorded += _forget(study, recorder, each) and each.status in Submission.PLACED
        else:
            recorder.record(each)

    here, work = study.submissions.filter(worker__isnull=False), study.assignments.filter(imported=False)
    paid_by_bonus = study.ledger.filter(key__startswith=payments.PAID_RETURN).values("submission")
    kept = here.filter(~Q(status=Status.RETURNED) | Q(pk__in=paid_by_bonus))
    counting.set_returned(study, work.exclude(worker__in=kept.values("worker")), True)
    # Paying for work that was given back doesn't make it count again.
    current = kept.filter(status__in=(Status.ACTIVE, Status.SUBMITTED))
    counting.set_returned(study, work.filter(worker__in=current.values("worker")), False)
    counting.release(study, work.exclude(worker__in=here.filter(status=Status.ACTIVE).values("worker")))
    tasks = work.filter(submitted_at__isnull=False).values("worker").annotate(done=Count("pk"))
    whole_bundle = tasks.filter(done__gte=study.recruiter_options["bundle"]).values("worker")
    here.filter(finished=False, worker__in=whole_bundle).exclude(worker__in=claimed(study).values("worker")).update(
        finished=True
    )
    return unrecorded


def _forget(study: Study, recorder: Recorder, declined: Report) -> bool:
    """Nothing is kept of someone who didn't consent, except the amount if they are paid all the same.

    Says whether there is no row.
    """
    known = recorder.known(declined.external_id)
    if known and known.worker_id:  # A sync saw them while they read the consent page.
        with locked(study):
            study.submissions.filter(pk=known.pk).update(worker=None, seconds=None)
            Worker.objects.filter(Worker.UNUSED, pk=known.worker_id).delete()
        known.worker = None
    if declined.status in (Status.APPROVED, Status.PARTLY) or (known and known.entries.exists()):
        recorder.record(declined)
        return False
    if known:
        study.submissions.filter(pk=known.pk, entries=None).delete()
    return True
