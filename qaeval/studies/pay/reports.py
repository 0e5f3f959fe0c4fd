"""Recording what a marketplace says about its submissions."""

from dataclasses import dataclass
from typing import Any

from qaeval.models import Study, Submission
from qaeval.studies.core.access import locked
from qaeval.studies.crowd.identities import ERASED, fingerprint, worker_called
from qaeval.studies.pay import balances, payments


@dataclass(frozen=True)
class Report:
    external_id: str
    worker: str
    status: Submission.Status
    seconds: int | None = None
    return_requested: bool = False
    provisional: bool = False
    """The marketplace hasn't settled on a status yet, so the last one stands."""
    declined: bool = False
    """They didn't consent."""


class Recorder:
    """For one pass. A report that says nothing new costs no query."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._known = {s.external_id: s for s in study.submissions.select_related("worker")}
        self._owed = {b.submission.pk for b in balances.of(study, external_id__startswith=ERASED) if b.is_unpaid}

    def known(self, external_id: str) -> Submission | None:
        return self._known.get(external_id) or self._known.get(fingerprint(external_id))

    def record(self, report: Report, **fields: Any) -> Submission:
        """The marketplace's word on whose submission it is outranks anything that a browser claimed."""
        study, submission = self.study, self.known(report.external_id)
        if not (submission and report.provisional):
            fields["status"] = report.status
        fields["return_requested"] = report.return_requested
        if report.seconds is not None and (submission.worker if submission else not report.declined):
            fields["seconds"] = report.seconds
        unsettled = report.status == Submission.Status.SUBMITTED and not report.declined
        if submission and (unsettled or submission.pk in self._owed):
            fields["external_id"] = report.external_id  # Paying an erased worker needs it once more.
        same_person = submission and (submission.worker is None or submission.worker.name == report.worker)
        if submission and same_person and all(getattr(submission, name) == value for name, value in fields.items()):
            return submission
        with locked(study):
            if not same_person and not report.declined:
                fields["worker"] = worker_called(study, report.worker)
                if submission:
                    fields["finished"] = False
            key = submission.external_id if submission else report.external_id
            submission = study.submissions.update_or_create(external_id=key, defaults=fields)[0]
            self._known[submission.external_id] = submission
            payments.note_status(study, submission)
        return submission
