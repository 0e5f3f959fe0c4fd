"""The lock under which a study's claims and submissions take turns."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from django.db import transaction
from filelock import lock_descriptor

from qaeval import home
from qaeval.errors import Stale
from qaeval.models import Study
from qaeval.models.pending import HIDDEN_BATCHES, with_hidden
from qaeval.models.study import random_key
from qaeval.studies.core import sql

_turn: ContextVar[Study | None] = ContextVar("turn", default=None)
_expected: ContextVar[tuple[int, Callable[[Study], None]] | None] = ContextVar("expected", default=None)
_next_from_this_process = threading.Lock()
"""Only one thread of each process tries the file, so the holder seldom waits for its interpreter."""


@contextmanager
def locked(study: Study, *, changes: bool = True) -> Iterator[None]:
    """A transaction in which nobody else changes this study. `study` is read again on entry.

    The study gets a new revision, unless the caller `changes` nothing that anyone can see.

    On SQLite the immediate transaction is the lock, and on PostgreSQL the study's row. SQLite's waiting writers
    sleep for up to 100 ms, while the database may be idle. So they first wait for a file, tried every millisecond.
    """
    connection = transaction.get_connection()
    with ExitStack() as place:
        # Inside a transaction we have SQLite's lock already, and whoever has the file is waiting for us.
        if queues := connection.vendor == "sqlite" and not connection.in_atomic_block:
            place.enter_context(_next_from_this_process)
            lock_descriptor(place.enter_context(_turnstile().open("ab", buffering=0)).fileno(), poll_interval=0.001)
        with transaction.atomic():
            if queues:
                transaction.on_commit(place.close)  # Before the other hooks, which may be slow or lock again.
            if changes and (expected := _expected.get()) and expected[0] == study.pk:
                _expected.set(None)
                _lock_and_read(study, changes=False)
                expected[1](study)
            _lock_and_read(study, changes=changes)
            yield


@contextmanager
def expecting(study: Study, check: Callable[[Study], None]) -> Iterator[None]:
    """Run a check now, and again under the lock of the first change inside. So a long action needn't hold the lock."""
    check(study)
    token = _expected.set((study.pk, check))
    try:
        yield
    finally:
        _expected.reset(token)


def unchanged_since(revision: str) -> Callable[[Study], None]:
    """A check for `expecting`."""

    def check(study: Study) -> None:
        if study.revision != revision:
            raise Stale("The study has changed since you saw it, so nothing was done. Look at it again first.")

    return check


@contextmanager
def turn(study: Study) -> Iterator[None]:
    """`locked`, except that inside a turn on the same object it does nothing. The steps then share one commit."""
    if _turn.get() is study:
        yield
        return
    with locked(study):
        token = _turn.set(study)
        try:
            yield
        finally:
            _turn.reset(token)


def _lock_and_read(study: Study, *, changes: bool) -> None:
    """A hidden study can be locked only by whoever hid it."""
    where = f"id = %s AND (batch = %s OR batch NOT IN ({HIDDEN_BATCHES}))"
    if changes:
        renew = f"UPDATE qaeval_study SET revision = %s WHERE {where} RETURNING *"
        found = list(with_hidden(Study).raw(renew, [random_key(), study.pk, study.batch]))
    else:
        found = sql.objects(Study, f"{where} {sql.row_lock()}", study.pk, study.batch)
    if not found:
        raise Study.DoesNotExist(f"{study.slug} has been deleted.")
    for field in Study._meta.fields:
        setattr(study, field.attname, getattr(found[0], field.attname))


@cache
def _turnstile() -> Path:
    return home.directory("locks") / "sqlite-writer"
