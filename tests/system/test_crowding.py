import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from qaeval.rehearsal.crowd import SimulatedWorker

pytestmark = pytest.mark.system


def test_50_workers_at_once_meet_no_error_and_break_no_rule(any_site):
    """Ten of them also work in a second tab, so that they race against themselves."""
    any_site.draft(documents=12, systems=4)
    server = any_site.serve()
    url = any_site.run("launch", "study", "--via", "link").stdout.splitlines()[-1]
    assert url.startswith(server.url)
    names = [f"w{n}" for n in [*range(50), *range(10)]]
    start = threading.Barrier(len(names))

    def work(name):
        with httpx.Client(trust_env=False, timeout=120) as client:
            start.wait()
            SimulatedWorker(name, client).work_through_link(url)  # Raises on any error status.

    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(work, names))

    answers = any_site.table("answers")
    per_question = Counter((row["document"], row["system"], row["question"]) for row in answers)
    assert (len(per_question), set(per_question.values())) == (12 * 4 * 2, {5})
    assert {row["counted"] for row in answers} == {"true"}
    read = defaultdict(set)
    for row in answers:
        read[row["worker"], row["document"]].add(row["system"])
    assert (len(read), {len(systems) for systems in read.values()}) == (240, {1})
    assert sum(int(row["shown"]) for row in any_site.table("workers")) == 240
    assert server.errors() == ""
