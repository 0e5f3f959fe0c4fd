"""Loading a file or an archive as a job, which reports its progress and survives a kill."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from io import BytesIO
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Upload
from qaeval.models import Job, StagedFile, Study
from qaeval.studies.core import jobs, locking, pending
from qaeval.studies.transfer import loading, staging

LARGE = 200_000
"""Bytes. The admin leaves a larger file to a job."""


def request_load(study: Study, kind: str, upload: Upload, user: User, revision: str = "", **options: Any) -> Job:
    """The keywords are those of `loading.load`. With a `revision`, it is refused if the study has changed by then."""
    loading.Options(**options).check(kind)
    actor, order = user.get_username(), options.pop("order", None)
    options.pop("actor", None)
    with transaction.atomic():
        order = order and staging.put(study, actor, order, is_order=True)
        number = staging.put(study, actor, upload, kind=kind, revision=revision, order=order, **options)
        return jobs.enqueue(study, Job.Kind.LOAD, str(number))


def request_import(upload: Upload, user: User, slug: str = "", *, clone: bool = False) -> Job:
    """The job belongs to a hidden study, since the real one doesn't exist yet."""
    with transaction.atomic():
        holder = pending.placeholder(user, staging.LIFETIME)
        number = staging.put(holder, user.get_username(), upload, slug=slug, clone=clone)
        return jobs.enqueue(holder, Job.Kind.IMPORT, str(number))


def imports_of(user: User) -> QuerySet[Job]:
    return Job.objects.filter(kind=Job.Kind.IMPORT, study__owner=user)


def load(held: jobs.Run) -> None:
    if held.job.result:  # A kill came just after the last step.
        return
    study = held.job.study
    with _staged(held) as (upload, user, options):
        kind, revision, order = options.pop("kind"), options.pop("revision"), options.pop("order")
        options |= {"actor": user.get_username(), "order": order and staging.get(study, user.get_username(), order)}
        with (
            locking.expecting(study, locking.unchanged_since(revision)) if revision else nullcontext(),
            loading.written(
                study.slug, kind, upload, loading.Options(user=user, report=held.report, **options)
            ) as done,
        ):
            _keep(held, {"message": str(done), **asdict(done)})


def unpack(held: jobs.Run) -> None:
    from qaeval.studies.transfer.archive import unpacking  # It imports pandas, which a load may not need.

    if held.job.result:
        return
    with _staged(held) as (upload, user, options):
        options |= {"owner": user, "actor": user.get_username(), "report": held.report}
        with unpacking.written(BytesIO(upload.content), upload.name, **options) as made:
            _keep(held, {"message": made.message, "warnings": made.warnings, "study": made.study.pk})


@contextmanager
def _staged(held: jobs.Run) -> Iterator[tuple[Upload, User, dict[str, Any]]]:
    row = StagedFile.objects.filter(study=held.job.study_id, pk=int(held.job.target))
    if (staged := row.first()) is None or (user := User.objects.filter(username=staged.actor).first()) is None:
        raise QaevalError("The file is no longer kept, so nothing was loaded. Upload it again.")
    try:
        yield Upload(staged.name, bytes(staged.content)), user, staged.options
    finally:
        if held.row.exists():  # Or else another worker has the job, and needs the file.
            row.delete()


def _keep(held: jobs.Run, result: dict[str, Any]) -> None:
    if not held.row.update(result=result):
        raise jobs.LeaseLost
