"""Recording what a marketplace says about its submissions."""

from dataclasses import dataclass
from typing import Any

from qaeval.models import Study, Submission
from qaeval.studies.core.access import locked
from qaeval.studies.crowd.identities import fingerprint, worker_called
from qaeval.studies.pay import payments


@dataclass(frozen=True)
class Report:
    external_id: str
    worker: str
    status: Submission.Status
    seconds: int | None = None
    return_requested: bool = False


class Recorder:
    """For one pass. A report that says nothing new costs no query."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._known = {s.external_id: s for s in study.submissions.select_related("worker")}

    def known(self, external_id: str) -> Submission | None:
        return self._known.get(external_id) or self._known.get(fingerprint(external_id))

    def record(self, report: Report, **fields: Any) -> Submission:
        """The marketplace's word on whose submission it is outranks anything that a browser claimed."""
        study, submission = self.study, self.known(report.external_id)
        fields |= {"status": report.status, "return_requested": report.return_requested}
        if submission is None or submission.worker:
            fields["seconds"] = report.seconds
        same_person = submission and (submission.worker is None or submission.worker.name == report.worker)
        if submission and same_person and all(getattr(submission, name) == value for name, value in fields.items()):
            return submission
        with locked(study):
            if not same_person:
                fields["worker"] = worker_called(study, report.worker)
                if submission:
                    fields["finished"] = False
            key = submission.external_id if submission else report.external_id
            submission = self._known[key] = study.submissions.update_or_create(external_id=key, defaults=fields)[0]
            payments.note_status(study, submission)
        return submission
