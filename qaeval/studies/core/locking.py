"""The lock under which a study's claims and submissions take turns."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from django.db import transaction
from filelock import lock_descriptor

from qaeval import home
from qaeval.models import Study
from qaeval.studies.core import sql

_turn: ContextVar[Study | None] = ContextVar("turn", default=None)
_next_from_this_process = threading.Lock()
"""Only one thread of each process tries the file, so the holder seldom waits for its interpreter."""


@contextmanager
def locked(study: Study) -> Iterator[None]:
    """A transaction in which nobody else changes this study. `study` is read again on entry.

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
            _lock_and_read(study)
            yield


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


def _lock_and_read(study: Study) -> None:
    found = sql.objects(Study, f"id = %s {sql.row_lock()}", study.pk)
    if not found:
        raise Study.DoesNotExist(f"{study.slug} has been deleted.")
    for field in Study._meta.fields:
        setattr(study, field.attname, getattr(found[0], field.attname))


@cache
def _turnstile() -> Path:
    return home.directory("locks") / "sqlite-writer"
