"""Checking who has arrived. The ids in the address are not signed, so Prolific is asked about them."""

from contextlib import suppress

from qaeval.errors import QaevalError
from qaeval.models import Participation, Study, Submission
from qaeval.recruiters.prolific import listing, submissions
from qaeval.recruiters.prolific.client import Client
from qaeval.studies.core.access import locked
from qaeval.studies.crowd.identities import worker_called
from qaeval.studies.pay.ledger import Refused

_NO_SUCH_SUBMISSION = (400, 403, 404)
_SECONDS_TO_ANSWER = 5


def known(study: Study, session: str) -> Submission | None:
    return study.submissions.filter(external_id=session).select_related("worker").first()


def is_genuine(study: Study, session: str, participant: str) -> bool:
    """Raises `QaevalError` if Prolific can't be asked. Without the API, the first to bring a session id owns it."""
    if not (listing.ID.fullmatch(session) and listing.ID.fullmatch(participant)):
        return False
    if submission := known(study, session):
        return submission.worker is not None and submission.worker.name == participant
    if study.recruiter_options["by_hand"]:
        return not study.submissions.filter(worker__name=participant).exists()
    try:
        with Client(study.recruiter_options["endpoint"]) as prolific:
            remote = prolific.get(f"submissions/{session}/")
    except Refused as error:
        if error.status in _NO_SUCH_SUBMISSION:
            return False
        raise
    ours = (remote.get("participant"), remote.get("study_id")) == (participant, listing.remote_id(study))
    return ours and submissions.status(remote.get("status", "")) == Submission.Status.ACTIVE


def register(study: Study, session: str, participant: str) -> bool:
    """Tie a genuine session to its participant, unless someone else got there first."""
    with locked(study):
        worker = worker_called(study, participant)
        submission, _ = study.submissions.get_or_create(external_id=session, defaults={"worker": worker})
        return worker is not None and submission.worker_id == worker.pk


def standing(participation: Participation) -> str:
    """The status of their latest submission, which may have timed out since the last sync.

    They are waiting, so Prolific is asked once and briefly.
    """
    study = participation.study
    if (latest := study.submissions.filter(worker=participation.worker_id).last()) is None:
        return Submission.Status.OTHER
    if latest.status == Submission.Status.ACTIVE and not study.recruiter_options["by_hand"]:
        with suppress(QaevalError, KeyError), Client(study.recruiter_options["endpoint"]) as prolific:
            remote = prolific.change("GET", f"submissions/{latest.external_id}/", timeout=_SECONDS_TO_ANSWER)
            return submissions.status(remote["status"])
    return latest.status
