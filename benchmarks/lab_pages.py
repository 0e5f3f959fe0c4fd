"""The CPU time of each of a study's pages, in milliseconds. It runs as a program, in a QAEVAL_HOME of its own."""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from decimal import Decimal
from itertools import count

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "qaeval.settings"
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.test import Client  # noqa: E402

from benchmarks import load_material  # noqa: E402
from qaeval.admin.base import page_url  # noqa: E402
from qaeval.formats.files.reading import Upload  # noqa: E402
from qaeval.models import AnswerGroup, LedgerEntry, Study, Submission  # noqa: E402
from qaeval.recruiters import registry  # noqa: E402
from qaeval.runtime import first_use  # noqa: E402
from qaeval.studies.crowd import assigning, submitting  # noqa: E402
from qaeval.studies.lifecycle import lifecycle  # noqa: E402
from qaeval.studies.marking import marking  # noqa: E402
from qaeval.studies.pay import budget  # noqa: E402
from qaeval.studies.review import people  # noqa: E402
from qaeval.studies.transfer import loading  # noqa: E402

_NOWHERE = "http://127.0.0.1/"
"""A study that is run by hand calls no address."""
_VISITS = 9
_TABS = (
    "documents",
    "questions",
    "systems",
    "summaries",
    "settings",
    "members",
    "progress",
    "workers",
    "money",
    "mark",
)


def build(documents: int, systems: int) -> tuple[Study, Study]:
    """A draft, and a study on Prolific that is half marked, and is paid for but for one worker in twenty."""
    material = load_material.make(documents, systems)
    for kind, rows in {**vars(material), "answers": load_material.collected(documents - 1, systems)}.items():
        loading.load("study", kind, Upload(f"{kind}.jsonl", "\n".join(map(json.dumps, rows)).encode()))
    study = Study.objects.get()
    draft = lifecycle.clone(study)
    registry.launch(study, "prolific", {"by_hand": True, "bundle": 20, "endpoint": _NOWHERE}, _NOWHERE)
    terms = budget.Terms.of(study)
    for number, worker in enumerate(people.of(study)):
        status = Submission.Status.APPROVED if number % 20 else Submission.Status.SUBMITTED
        made = study.submissions.create(
            external_id=worker.name, worker=worker, status=status, finished=True, seconds=3600
        )
        if number % 20:
            paid = {"amount": terms.reward, "fee": terms.fee.quantize(Decimal("0.01")), "state": LedgerEntry.State.DONE}
            study.ledger.create(key=f"decision {made.pk}", kind=LedgerEntry.Kind.APPROVE, submission=made, **paid)
    return draft, study


def measure(draft: Study, study: Study) -> dict[str, float]:
    """Before each visit to a running study's page an answer is marked, and before some a worker submits."""
    client, numbers = Client(SERVER_NAME="localhost"), count()
    client.force_login(User.objects.create_superuser("researcher"))
    unmarked = AnswerGroup.objects.filter(question__document__study=study, automatic_mark=None).order_by("-pk")
    groups = iter(list(unmarked[:400]))

    def change() -> None:
        marking.mark_as_person(study, next(groups), 1, "colleague")
        if (number := next(numbers)) % 6 == 0 and (task := assigning.claim(assigning.join(study, f"new{number}"))):
            submitting.submit(task, {q.pk: submitting.Reply("a storm") for q in task.document.questions.all()})

    def visit(*urls: str) -> Callable[[], list[int]]:
        return lambda: [client.get(url, follow=True).status_code for url in urls]

    def press() -> list[int]:
        form = {"action": "mark", "id": next(groups).pk, "value": "0"}
        return [client.post(page_url(study, "mark"), form, headers={"Accept": "application/json"}).status_code]

    plots = [page_url(study, "change").replace("change/", f"plots/{name}.svg") for name in ("scores", "length")]
    running = {
        "Overview": visit(page_url(study, "change")),
        **{name.capitalize(): visit(page_url(study, name)) for name in _TABS},
        "One worker": visit(page_url(study, "workers", people.of(study)[0].pk)),
        "A key press": press,
    }
    repeated = {
        "Results and its plots, again": visit(page_url(study, "results"), *plots),
        "A draft's Overview, again": visit(page_url(draft, "change")),
        "Launch, again": visit(page_url(draft, "launch")),
    }
    return _costs(running, change) | _costs(repeated)


def _costs(pages: dict[str, Callable[[], list[int]]], before: Callable[[], None] = lambda: None) -> dict[str, float]:
    """Medians, after one visit that isn't counted. The pages take turns, so a slow second spoils no page's figure."""
    times: dict[str, list[float]] = {name: [] for name in pages}
    for _ in range(_VISITS + 1):
        for name, request in pages.items():
            before()
            start = time.process_time()
            if set(statuses := request()) != {200}:
                raise RuntimeError(f"A page answered {statuses}.")
            times[name].append(time.process_time() - start)
    return {name: 1000 * statistics.median(taken[1:]) for name, taken in times.items()}


if __name__ == "__main__":
    first_use.migrate()
    print(json.dumps(measure(*build(*map(int, sys.argv[1:])))))
