"""Reading Prolific's export of submissions, for a study that runs without the API."""

from qaeval.errors import FileError, QaevalError
from qaeval.formats.files.reading import Source, read_rows
from qaeval.formats.rows import Columns
from qaeval.models import Study, Submission
from qaeval.phrases import count, quoted
from qaeval.recruiters.prolific import submissions
from qaeval.studies.core.access import locked, log
from qaeval.studies.pay.reports import Recorder, Report
from qaeval.studies.review import erasure

_COLUMNS = Columns(
    ("submission id", "participant id", "status"),
    ("started at", "completed at", "completion code"),
    {"submission id": ("session id",), "completion code": ("entered code",)},
)


def load(study: Study, source: Source, actor: str) -> list[str]:
    """All or nothing, and safe to repeat. The demographic columns are not read."""
    if not study.recruiter_options.get("by_hand"):
        raise QaevalError(f"{study.slug} doesn't run on Prolific by hand, so it takes no export.")
    reports: dict[str, Report] = {}
    codes = set()
    for row in read_rows(source, _COLUMNS):
        key, worker = (row.text(column, required=True, longest=64) for column in ("submission id", "participant id"))
        took = submissions.seconds(row.text("started at"), row.text("completed at"))
        report = Report(key, worker, submissions.status(row.text("status", required=True)), took)
        if reports.setdefault(key, report) != report:
            raise row.place.error(f"an earlier row says otherwise about the submission {quoted(key)}.")
        codes.add(row.text("completion code"))

    with locked(study):
        recorder = Recorder(study)
        listed = {submission.pk: submission for key in reports if (submission := recorder.known(key))}
        if not listed and not codes & {study.recruiter_options[name] for name in ("code", "no_work_code")}:
            raise FileError(source.name, "no row has this study's participants or codes. Is it another study's export?")
        unlisted = study.submissions.exclude(pk__in=list(listed)).filter(worker__isnull=False).count()
        final = (Submission.Status.APPROVED, Submission.Status.REJECTED)
        # An older export must not turn a decided submission back into one that awaits payment.
        news = [
            r
            for key, r in reports.items()
            if not ((known := recorder.known(key)) and known.status in final and r.status not in final)
        ]
        submissions.take_in(study, news)
        erasure.forget_settled(study)
        log(study, f"Read {count(len(reports), 'submission')} from {source.name}.", actor)
    lines = [f"Read {count(len(reports), 'submission')}."]
    if unlisted:
        lines.append(
            f"The export lacks {count(unlisted, 'submission')} that arrived here. They are newer than it, or their ids "
            "are made up. On the Workers tab they stay active; exclude any that a later export lacks too."
        )
    return lines
