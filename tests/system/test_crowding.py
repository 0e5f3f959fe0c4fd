import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import httpx
import pytest

from qaeval.rehearsal.crowd import SimulatedWorker

pytestmark = pytest.mark.system


@pytest.mark.slow
def test_50_workers_at_once_meet_no_error_and_break_no_rule(any_site):
    """They come through two servers. Ten also work in a second tab, so that they race against themselves."""
    any_site.environment["QAEVAL_SECRET_KEY"] = "the same on both machines"
    server = any_site.serve("serve", "--only", "web")
    url = any_site.draft(12, 4, ("launch", "study", "--via", "link")).stdout.splitlines()[-1]
    assert url.startswith(server.url)
    if any_site.environment["DATABASE_URL"]:
        any_site.environment["QAEVAL_HOME"] = str(any_site.folder / "another machine")
    second = any_site.serve("serve", "--only", "web", "--web-processes", 1)
    urls = [url, url.replace(server.url, second.url)]
    names = [f"w{n}" for n in [*range(50), *range(1, 11)]]
    start = threading.Barrier(len(names))

    def work(name, url):
        with httpx.Client(trust_env=False, timeout=120, verify=False) as client:
            start.wait()
            SimulatedWorker(name, client).work_through_link(url)  # Raises on any error status.

    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(work, names, cycle(urls)))

    answers = any_site.table("answers")
    per_question = Counter((row["document"], row["system"], row["question"]) for row in answers)
    assert (len(per_question), set(per_question.values())) == (12 * 4 * 2, {5})
    assert {row["counted"] for row in answers} == {"true"}
    read = defaultdict(set)
    for row in answers:
        read[row["worker"], row["document"]].add(row["system"])
    assert (len(read), {len(systems) for systems in read.values()}) == (240, {1})
    assert sum(int(row["shown"]) for row in any_site.table("workers")) == 240
    assert server.errors() + second.errors() == ""
