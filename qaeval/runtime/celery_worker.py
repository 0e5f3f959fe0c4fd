"""The Celery worker process."""

import logging
import os
import threading
import time
import warnings

import django
from celery import signals
from django.db import DatabaseError, connection

from qaeval import home
from qaeval.celery import app
from qaeval.runtime.children import when_parent_lets_go

LOCK = "celery-worker"
"""Every worker on this machine holds it, shared, so that a command can tell whether it must start one."""

logger = logging.getLogger(__name__)


def main() -> None:
    django.setup()
    from qaeval.studies import jobs

    def sweep() -> None:
        while True:
            try:
                jobs.requeue_due()
            except DatabaseError as error:
                logger.warning("Could not look for due jobs: %s", error)
                connection.close()
            time.sleep(1)

    def leave() -> None:
        """Jobs are safe to interrupt, so hand them back instead of waiting for them."""
        try:
            jobs.release_held()
        finally:
            os._exit(0)

    signals.worker_shutting_down.connect(lambda **_: threading.Thread(target=leave).start(), weak=False)
    when_parent_lets_go(leave)
    threading.Thread(target=sweep, daemon=True).start()
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # In a container root is usual, and this advice names a --uid option that qaeval doesn't have.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    with home.lock(LOCK, shared=True):
        # Threads share one copy of a model, and leave nothing behind when the process is killed.
        options = "--pool=threads --concurrency=4 --prefetch-multiplier=64 --without-mingle --without-gossip"
        app.start(["--quiet", "worker", *options.split(), "--without-heartbeat", "--loglevel=WARNING"])


if __name__ == "__main__":
    main()
