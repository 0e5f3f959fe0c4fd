"""Running the web server and the Celery worker from a command."""

import socket
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import httpx
from kombu.exceptions import KombuError
from tqdm import tqdm

from qaeval import home
from qaeval.celery import app
from qaeval.errors import QaevalError
from qaeval.models import Job
from qaeval.runtime import celery_worker
from qaeval.runtime.children import Child

LOOPBACK = "127.0.0.1"
_START_SECONDS = 120


def worker() -> Child:
    """A Celery worker that isn't started yet."""
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=1, interval_start=0.5)
    except (KombuError, OSError, KeyError) as error:
        raise QaevalError(f"The broker in CELERY_BROKER_URL can't be reached: {error}") from error
    return Child("Celery worker", "qaeval.runtime.celery_worker")


def free_port(host: str, port: int) -> int:
    """`port` if it is free, or for 0 any port that is."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise QaevalError(f"Can't listen on {host}, port {port}: {cause}. Choose another with --port.") from error


@contextmanager
def web_server(host: str = LOOPBACK, port: int = 0) -> Iterator[tuple[Child, str]]:
    """A web server that answers, and its address."""
    port = free_port(host, port)
    name = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    url = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
    with Child("web server", "qaeval.runtime.web_server", host, str(port)) as child:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(url):
            if time.monotonic() > deadline:
                raise QaevalError(f"The web server didn't answer at {url}.")
            child.ensure_running()
            time.sleep(0.1)
        yield child, url


def serve(host: str, port: int, announce: Callable[[str], None]) -> None:
    """Run both processes until interrupted, starting either again if it dies."""
    with suppress(KeyboardInterrupt), worker() as celery:
        celery.ensure_running()
        with web_server(host, port) as (web, url):
            home.remember_address(url)
            announce(url)
            while True:
                time.sleep(0.5)
                celery.ensure_running()
                web.ensure_running()


@contextmanager
def job_waiter() -> Iterator[Callable[[Sequence[Job], str], None]]:
    """A function that waits for jobs with a progress bar, and starts a Celery worker whenever none is running."""
    with worker() as spare:

        def wait(jobs: Sequence[Job], label: str) -> None:
            wanted = {job.pk: job.requested for job in jobs}
            with tqdm(desc=label, file=sys.stderr, unit="", mininterval=0.2) as bar:
                while True:
                    rows = list(Job.objects.filter(pk__in=wanted))
                    bar.total = sum(row.total for row in rows)
                    bar.update(sum(row.done for row in rows) - bar.n)
                    if all(row.served >= wanted[row.pk] for row in rows):
                        break
                    if not home.is_locked(celery_worker.LOCK):
                        spare.ensure_running()
                    time.sleep(0.2)
            if failed := [row for row in rows if row.error]:
                raise QaevalError(" ".join(f"The job '{row}' failed: {row.error}" for row in failed))

        yield wait


def _answers(url: str) -> bool:
    try:
        httpx.get(url, trust_env=False, timeout=_START_SECONDS)
    except httpx.TransportError:
        return False
    return True
