"""Reading Prolific's export of submissions, for a study that runs without the API."""

from contextlib import suppress
from dataclasses import replace

from qaeval.errors import FileError, QaevalError
from qaeval.formats.files.reading import Source, read_rows
from qaeval.formats.rows import Columns, Row
from qaeval.models import LedgerEntry, Study, Submission
from qaeval.phrases import count, quoted
from qaeval.recruiters.prolific import submissions
from qaeval.studies.core.access import locked, log
from qaeval.studies.pay import ledger, outside
from qaeval.studies.pay.reports import Recorder, Report
from qaeval.studies.review import erasure

Status = Submission.Status
_COLUMNS = Columns(
    ("submission id", "participant id", "status"),
    ("started at", "completed at", "time taken", "completion code"),
    {"submission id": ("session id",), "completion code": ("entered code",)},
)
_LIFE = (
    *(Status.ACTIVE, Status.TIMED_OUT, Status.SUBMITTED, Status.OTHER),
    *(Status.RETURNED, Status.REJECTED, Status.PARTLY, Status.APPROVED),
)
"""A submission never goes back in this order, so a row that does is from an older export."""


def load(study: Study, source: Source, actor: str) -> list[str]:
    """All or nothing, and safe to repeat in any order. The demographic columns are not read."""
    if not study.recruiter_options.get("by_hand"):
        raise QaevalError(f"{study.slug} doesn't run on Prolific by hand, so it takes no export.")
    reports: dict[str, Report] = {}
    codes, undated = set(), []
    for row in read_rows(source, _COLUMNS):
        key, worker = (row.text(column, required=True, longest=64) for column in ("submission id", "participant id"))
        state, code, took = row.text("status", required=True), row.text("completion code"), _seconds(row)
        report = submissions.report(study, key, worker, state, took, code, False)
        if reports.setdefault(key, report) != report:
            raise row.place.error(f"an earlier row says otherwise about the submission {quoted(key)}.")
        if took is None and (completed := row.text("completed at")):
            undated.append(row.place.error(f"the date {quoted(completed)} isn't as Prolific wrote it."))
        codes.add(code)

    with locked(study):
        recorder, options = Recorder(study), study.recruiter_options
        listed = {submission.pk: submission for key in reports if (submission := recorder.known(key))}
        if not listed and not codes & {options.get(name) for name in ("code", "no_work_code", "no_consent_code")}:
            raise FileError(source.name, "no row has this study's participants or codes. Is it another study's export?")
        unlisted = study.submissions.exclude(pk__in=list(listed)).filter(worker__isnull=False).count()
        for publishing in ledger.open_entries(study).filter(kind=LedgerEntry.Kind.PUBLISH):
            ledger.mark_done(publishing)
        submissions.take_in(study, [_merged(report, recorder.known(key)) for key, report in reports.items()])
        outside.round_fees(study)
        erasure.forget_settled(study)
        log(study, f"Read {count(len(reports), 'submission')} from {source.name}.", actor)
    lines = [f"Read {count(len(reports), 'submission')}."]
    if unlisted:
        lines.append(
            f"The export lacks {count(unlisted, 'submission')} that arrived here. They are newer than it, or their ids "
            "are made up. On the Workers tab they stay active; exclude any that a later export lacks too."
        )
    if undated:
        lines.append(
            f"No time was read from {count(len(undated), 'row')}, and earlier times were kept. {undated[0]} Upload "
            "the export as it was downloaded, without saving it in a spreadsheet."
        )
    return lines


def _seconds(row: Row) -> int | None:
    """A spreadsheet rewrites dates, and drops their seconds, but leaves a number alone."""
    with suppress(ValueError):
        if row.text("completed at") and 0 <= (taken := float(row.text("time taken").replace(",", "."))) < 10**9:
            return round(taken)
    return submissions.seconds(row.text("started at"), row.text("completed at"))


def _merged(report: Report, known: Submission | None) -> Report:
    """An export says nothing of requests to return, and may be older than the last."""
    if known is None:
        return report
    latest = max(report.status, Status(known.status), key=_LIFE.index)
    return replace(report, status=latest, return_requested=report.return_requested or known.return_requested)
