"""How long one study's workers wait while a researcher works on another, through the real server."""

import csv
import io
import itertools
import json
import random
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from benchmarks import load_material
from benchmarks.load_crowd import Browser, Failed
from benchmarks.load_qaeval import Qaeval

_WORKERS = 3
_PAUSE = 0.2
"""Seconds between a worker's tasks."""


@dataclass(frozen=True)
class Wait:
    action: str
    seconds: float
    submits: int
    failed: int
    longest: float


class _Crowd:
    def __init__(self, port: int, link: str) -> None:
        self.port, self.link, self.names = port, link, itertools.count()

    def during(self, action: str, act: Callable[[], object]) -> Wait:
        over, times, browsers = threading.Event(), list[float](), list[Browser]()
        threads = [threading.Thread(target=self._work, args=(over, times, browsers)) for _ in range(_WORKERS)]
        for thread in threads:
            thread.start()
        time.sleep(0.5)
        start = time.perf_counter()
        try:
            act()
        finally:
            seconds = time.perf_counter() - start
            over.set()
            for thread in threads:
                thread.join()
        return Wait(action, seconds, len(times), sum(browser.failed for browser in browsers), max(times))

    def _work(self, over: threading.Event, times: list[float], browsers: list[Browser]) -> None:
        """Consenting writes too, so it is timed like a submission."""
        chance, task = random.Random(0), ""
        while not over.wait(_PAUSE * 2 * random.random()):
            if "/task/" not in task:
                browsers.append(browser := Browser(f"worker{next(self.names)}", self.port))
                task, form = f"{self.link}?worker={browser.name}", {}
            else:
                form = load_material.answers(chance) | {"then": "next"}
            start = time.perf_counter()
            with suppress(Failed):
                task = browser.request(task, form)
            times.append(time.perf_counter() - start)


class _Researcher:
    def __init__(self, site: Qaeval, port: int) -> None:
        self.site, headers = site, {"Authorization": f"Token {site.run('token', 'admin').strip()}"}
        self.api = httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api/v1/", headers=headers, timeout=900, trust_env=False
        )

    def call(self, method: str, path: str, **options: Any) -> httpx.Response:
        return self.api.request(method, path, **options).raise_for_status()

    def upload(
        self, route: str, rows: list[dict[str, object]], study: str = "large", kind: str = "answers"
    ) -> Callable[[], None]:
        file = {"file": (f"{kind}.jsonl", "\n".join(map(json.dumps, rows)).encode())}
        return lambda: self.finish(f"studies/{study}/uploads/{route}/", data={"kind": kind}, files=file)

    def finish(self, path: str, **options: Any) -> None:
        """Post, and wait for the job if that starts one."""
        sent = self.call("POST", path, **options)
        while sent.status_code == 202 and not (job := self.call("GET", sent.headers["Location"]).json())["finished"]:
            time.sleep(1)
        if sent.status_code == 202 and job["error"]:
            raise RuntimeError(job["error"])

    def actions(self, documents: int, systems: int) -> Iterator[tuple[str, Callable[[], object]]]:
        rows, archive = load_material.collected(documents, systems, marked=1), self.site.folder / "large.zip"
        yield "Nothing", lambda: time.sleep(10)
        yield f"Preview {len(rows):,} marked answers", self.upload("preview", rows)
        yield "Load them", self.upload("jobs", rows)
        yield "Load other marks for all", self.upload("jobs", [row | {"mark": float(not row["mark"])} for row in rows])
        yield "Clone", lambda: self.call("POST", "studies/large/clone/", json={"slug": "copy"})
        self.upload("jobs", [row | {"mark": None} for row in rows], "copy")()
        yield (
            "Grade, and draw a sample",
            lambda: self.finish("studies/copy/suggest/", json={"decisions": 2 * documents}),
        )
        yield "Extend it", lambda: self.finish("studies/copy/suggest/", json={"decisions": 10 * documents})
        queue = csv.DictReader(io.StringIO(self.call("GET", "studies/copy/exports/to-mark.csv").text))
        yield "Load its marks", self.upload("jobs", [{**row, "mark": 1} for row in queue], "copy", "marks")
        yield "Leave sampled marking", lambda: self.call("PATCH", "studies/copy/", json={"marking": "people"})
        yield "Return to it", lambda: self.finish("studies/copy/suggest/", json={"marking": "sample"})
        yield "Download the archive", lambda: archive.write_bytes(self.call("GET", "studies/large/archive.zip").content)
        yield "Import it", lambda: self.site.run("unarchive", archive, "imported")
        yield "Delete a study", lambda: self.site.run("delete", "imported", "--yes")
        self.call("PATCH", "studies/large/", json={"typography": "uniform"})
        yield "Launch", lambda: self.call("POST", "studies/large/launch/", json={"via": "link"})
        workers: list[int] = []
        yield "First list the workers", lambda: workers.extend(self._workers())
        exclusion = {"workers": workers[:1], "reason": "Nonsense.", "beyond_lookup": True}
        yield "Exclude a worker", lambda: self.call("POST", "studies/large/workers/exclude/", json=exclusion)
        exclusion = exclusion | {"workers": workers[:-1]}
        yield f"Exclude {len(workers) - 1}", lambda: self.call("POST", "studies/large/workers/exclude/", json=exclusion)
        yield "Erase a worker", lambda: self.call("POST", f"studies/large/workers/{workers[-1]}/erase/")

    def _workers(self) -> list[int]:
        return [row["id"] for row in self.call("GET", "studies/large/workers/").json()["results"]]


def measure(documents: int, systems: int) -> list[Wait]:
    with tempfile.TemporaryDirectory() as folder:
        site = Qaeval(Path(folder))
        site.environment |= {"QAEVAL_NEW_WORKERS_PER_HOUR": "0", "QAEVAL_GRADER": "rules"}
        site.load("large", load_material.make(documents, systems))
        site.load("other", load_material.make(200, 4))
        site.run("set", "other", "workers_per_summary=20")
        with site.serving() as port:
            crowd = _Crowd(port, site.launch("other"))
            return [crowd.during(*action) for action in _Researcher(site, port).actions(documents, systems)]
