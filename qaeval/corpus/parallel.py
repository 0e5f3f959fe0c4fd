"""Mapping a function over a stream on several cores, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import TypeVar

from qaeval.errors import QaevalError

Item = TypeVar("Item")
Result = TypeVar("Result")

_CHUNK = 32


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int, preload: Sequence[str] = ()
) -> Iterator[Result]:
    """Like `map`. If reading `items` fails, the results before that point still come first.

    The `preload` modules are imported once, and the processes share their memory.
    """
    failures: list[QaevalError] = []
    stream = _until_failure(items, failures)
    chunks = iter(lambda: list(islice(stream, _CHUNK)), [])
    first = list(islice(chunks, 2))
    if jobs == 1 or len(first) < 2:
        yield from map(function, chain(*first, stream))
    else:
        yield from _in_processes(function, chain(first, chunks), jobs, preload)
    if failures:
        raise failures[0]


def _until_failure(items: Iterable[Item], failures: list[QaevalError]) -> Iterator[Item]:
    try:
        yield from items
    except QaevalError as failure:
        failures.append(failure)


def _in_processes(
    function: Callable[[Item], Result], chunks: Iterable[list[Item]], jobs: int, preload: Sequence[str]
) -> Iterator[Result]:
    # Each process has a core to itself, so its libraries must not start threads for the others.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(list(preload))
    pool = ProcessPoolExecutor(jobs, context, initializer=_follow_parent)
    running: deque[Future[list[Result]]] = deque()
    try:
        for chunk in chunks:
            running.append(pool.submit(_apply, function, chunk))
            if len(running) > 2 * jobs:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
    except BrokenProcessPool as error:
        raise QaevalError("A worker process was killed, perhaps for lack of memory. Try fewer --jobs.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _apply(function: Callable[[Item], Result], chunk: list[Item]) -> list[Result]:
    return list(map(function, chunk))


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
