"""A study's submissions as Prolific's site exports them."""

import csv
import io

from qaeval.recruiters.prolific.standin.records import Listing, Work, stamp

_SUBMISSION = (
    "Submission id",
    "Participant id",
    "Status",
    "Custom study tncs accepted at",
    "Started at",
    "Completed at",
    "Reviewed at",
    "Archived at",
    "Time taken",
    "Completion code",
    "Total approvals",
)
_PERSON = (
    "Age",
    "Sex",
    "Ethnicity simplified",
    "Country of birth",
    "Country of residence",
    "Nationality",
    "Language",
    "Student status",
    "Employment status",
)


def as_csv(study: Listing) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_SUBMISSION + _PERSON, *map(_row, study.work)])
    return text.getvalue()


def _row(work: Work) -> tuple[object, ...]:
    times = map(stamp, (work.started, work.completed, work.reviewed, work.completed))
    took = None if work.completed is None else float(round(work.completed - work.started))
    person = ["CONSENT_REVOKED" if work.status == "RETURNED" else "DATA_EXPIRED"] * len(_PERSON)
    return work.id, work.participant, work.status, "Not Applicable", *times, took, work.code, 100, *person
