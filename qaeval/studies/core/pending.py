"""Writes that are too long for one transaction, and still all or nothing.

Their rows are stored in short steps, hidden by a `PendingWrite`. The last step deletes that row. If the writer fails,
its rows are purged; if it is killed, its lease runs out and they are purged by whoever comes next.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.models import PendingWrite, Study
from qaeval.models.study import random_key
from qaeval.studies.core import access, jobs, pacing, purging
from qaeval.studies.core.locking import locked

_STOPPED = "This was stopped midway, because a worker was erased or the study was deleted. Nothing was loaded."


class Write:
    """Give each row that it stores its `batch`."""

    def __init__(self, study: Study, batch: int, slug: str = "") -> None:
        """A study that is new gets its `slug` in the end."""
        self.study, self.batch, self._slug = study, batch, slug
        self._pace = pacing.Pace(study)

    @property
    def row(self) -> QuerySet[PendingWrite]:
        return PendingWrite.objects.filter(pk=self.batch, until__isnull=False)

    @contextmanager
    def step(self) -> Iterator[None]:
        with self._pace.step():
            if not self.row.update(until=jobs.lease_end()):
                raise QaevalError(_STOPPED)
            yield

    @contextmanager
    def last_step(self) -> Iterator[None]:
        """Inside, the rows can be seen. Others see them once it ends."""
        with self.step(), locked(self.study):
            self.row.delete()
            if self._slug:
                access.check_new_slug(self._slug)
                self.study.slug = self._slug
                self.study.save(update_fields=["slug"])
            yield


@contextmanager
def adding_to(study: Study) -> Iterator[Write]:
    """A study has one such write at a time, so this waits for any other. Meanwhile its material can't change."""
    while True:
        purging.clear(study.pk)
        with locked(study, changes=False):
            row, begun = PendingWrite.objects.get_or_create(study=study, defaults={"until": jobs.lease_end()})
        if begun:
            break
        time.sleep(0.2)
    with _running(Write(study, row.pk)) as write:
        yield write


@contextmanager
def creating(slug: str, owner: User | None = None, **fields: Any) -> Iterator[Write]:
    """A new study, which is itself hidden, so that its rows need no `batch`."""
    access.check_new_slug(slug)
    study = placeholder(owner, jobs.lease_end() - timezone.now(), **{"name": slug, **fields})
    with _running(Write(study, study.batch, slug)) as write:
        yield write


def placeholder(owner: User | None, lifetime: timedelta, **fields: Any) -> Study:
    """A hidden study, which is purged after this time."""
    with transaction.atomic():
        study = access.create(_unused_slug(), owner, **fields)
        _hide(study, PendingWrite(until=timezone.now() + lifetime))
    return study


def discard(study: Study) -> None:
    """Make a study vanish at once, and leave its rows to be purged. It must be locked."""
    PendingWrite.objects.filter(study=study).delete()
    study.jobs.all().delete()
    _hide(study, PendingWrite(until=None))


def _hide(study: Study, write: PendingWrite) -> None:
    write.study = study
    write.save()
    Study.objects.filter(pk=study.pk).update(batch=write.pk, slug=_unused_slug())
    study.batch = write.pk


def _unused_slug() -> str:
    return f"hidden-{random_key()}"


@contextmanager
def _running(write: Write) -> Iterator[Write]:
    try:
        with jobs.renewing(write.row, "until"):
            yield write
    except Study.DoesNotExist as error:
        raise QaevalError(_STOPPED) from error
    finally:
        write.row.update(until=None)
        purging.purge(write.study.pk)
