"""The invented studies of a release's fixtures. They are made by commands and requests alone, as a user makes them."""

import csv
import json
import random
from itertools import product
from pathlib import Path

from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from rest_framework.authtoken.models import Token

import qaeval
from qaeval.recruiters.mturk.standin import StandIn as MTurk
from qaeval.recruiters.prolific.standin import StandIn as Prolific
from tests.releases.opening import PASSWORD, TOKEN, client, command
from tests.support.crowds import MTurkCrowd, ProlificCrowd

FICTION = Path(qaeval.__file__).parent / "datasets" / "data" / "fiction"
MILL = {"Who runs the mill?": "Ada", "What colour is it?": "red"}
SYSTEMS = ("alphasum", "betasum")


def make():
    """Returns the address of a task that a worker still has in hand."""
    for name in ("owner", "collaborator", "marker"):
        User.objects.create_user(name, password=PASSWORD, is_staff=True, is_superuser=name == "owner")
    Token.objects.create(user=User.objects.get(username="owner"), key=TOKEN)
    task_in_hand = _pilot()
    _imported("imported")
    _imported("simulated", simulated=True)
    with Prolific() as prolific, MTurk() as mturk:
        _paid(ProlificCrowd(prolific))
        _paid(MTurkCrowd(mturk))
    _mills("draft", 2)
    return task_in_hand


def _api(method, route, user="owner", **body):
    token, _ = Token.objects.get_or_create(user=User.objects.get(username=user))
    headers = {"Authorization": f"Token {token.key}"}
    content = json.dumps(body) if method != "GET" else ""
    reply = client().generic(method, f"/api/v1/studies/{route}", content, "application/json", headers=headers)
    if token.key != TOKEN:
        token.delete()
    assert reply.status_code < 300, reply.text
    return reply.json() if reply.content else None


def _load(study, kind, rows):
    (path := Path(f"{kind}.jsonl")).write_text("\n".join(map(json.dumps, rows)))
    command("load", study, kind, path)


def _pilot():
    """A link study, part of the way through its marking."""
    _api("POST", "", slug="pilot", name="A study by link", workers_per_summary=2)
    _api("PATCH", "pilot/", typography="uniform", attention_checks=1, marking="assisted", notes="Café, naïve, 東京.")
    for name in ("collaborator", "marker"):
        _api("PUT", f"pilot/members/{name}/", role=name)
    with (FICTION / "questions.csv").open(encoding="utf-8") as file:
        questions = list(csv.DictReader(file))
    command("load", "pilot", "documents", FICTION)
    _load("pilot", "questions", questions)
    _api("POST", "pilot/generate/", systems=["lead", "gold", "oracle-compressive"])
    link = _api("POST", "pilot/launch/", via="link")["worker_url"]
    gold, chance = {row["question"]: row["answer"] for row in questions}, random.Random(0)
    for worker in ("reader-1", "reader-2", "reader-3", "reader-4", "reader-5", ""):
        _read(client(), f"{link}?worker={worker}", gold, chance)

    workers = {row["worker"]: row["id"] for row in _api("GET", "pilot/workers/?real_ids=true")["results"]}
    tasks = _api("GET", f"pilot/workers/{workers['reader-2']}/tasks/")["results"]
    _api("POST", "pilot/workers/exclude/", tasks=[task["id"] for task in tasks[:2]], reason="Answered at random.")
    _api("POST", "pilot/workers/block/", workers=[workers["reader-2"]])
    _api("POST", f"pilot/workers/{workers['reader-5']}/erase/")
    first, second, *_ = _api("GET", "pilot/questions/")["results"]
    _api("POST", f"pilot/questions/{first['id']}/accept/", answer="the baker")
    _api("POST", f"pilot/questions/{second['id']}/void/", reason="It gives its answer away.")
    _api("POST", "pilot/suggest/")
    _mark("marker", "first", 0.9, chance)
    _mark("collaborator", "second", 0.5, chance)
    _mark("owner", "settling", 0.5, chance)

    browser = client()
    task = browser.post(f"{link}?worker=reader-6")["Location"]
    browser.post(task, {"then": "save", "answer-1": "half an answer"})
    return task


def _read(browser, link, gold, chance):
    address = browser.post(link)["Location"]
    while "/task/" in address:
        page = BeautifulSoup(browser.get(address).text, "html.parser")
        text, summary = page.get_text(), page.select_one("#summary").get_text().lower()
        form = {f"check-{n}": word.text for n, word in enumerate(page.select(".check q"), 1)}
        form |= {"pastes": int(chance.random() < 0.1), "away": chance.choice([0, 0, 0, 90])}
        for n, question in enumerate(sorted(filter(text.__contains__, gold), key=text.index), 1):
            right = gold[question]
            known = [right, right.upper(), f"I think {right}", right.split()[-1], f"not {right}"]
            answer = chance.choice(
                known if right.lower() in summary else ["", "", "no idea", "a crêpe, “maybe”", right]
            )
            form |= {f"answer-{n}": answer} if answer else {f"unsaid-{n}": "on"}
        address = browser.post(address, form)["Location"]


def _mark(user, round, share, chance):
    for question in _api("GET", f"pilot/marking/questions/?round={round}", user)["results"]:
        for group in _api("GET", f"pilot/marking/questions/{question['id']}/?round={round}", user)["groups"]:
            if not group["marked_by"] and chance.random() < share:
                close = question["answer"].split()[-1] in group["text"] and not group["text"].startswith("not ")
                mark = chance.choice([1, 1, 0.5] if close else [0, 0, 0, 0.5])
                _api("PUT", f"pilot/marking/groups/{group['id']}/", user, mark=mark, round=round)


def _mills(study, count):
    _api("POST", "", slug=study, workers_per_summary=2)
    keys = [f"{study}-{n}" for n in range(count)]
    article = "The mill {} opened today. It is painted red. Ada runs it. Visitors came. It rained."
    _load(study, "documents", [{"id": k, "article": article.format(k), "highlights": "Ada opens a mill"} for k in keys])
    _load(study, "questions", [{"document": k, "question": q, "answer": MILL[q]} for k, q in product(keys, MILL)])
    summaries = dict(zip(SYSTEMS, ("Ada runs the red mill {}.", "The mill {} opened."), strict=True))
    _load(
        study,
        "summaries",
        [{"document": k, "system": s, "summary": summaries[s].format(k)} for k, s in product(keys, SYSTEMS)],
    )
    return keys


def _imported(study, **more):
    """One worker reads both summaries of a document, and the summaries have too many workers or too few."""
    first, second = _mills(study, 2)
    work = [(first, 0, "a"), (first, 0, "b"), (first, 0, "c"), (first, 1, "a"), (second, 0, "b"), (second, 1, "c")]
    rows = []
    for number, ((key, system, worker), question) in enumerate(product(work, MILL)):
        answer, mark = [(MILL[question], None), ("crimson", 0.5), ("nobody", 0), (MILL[question], 1), ("?!", None)][
            number % 5
        ]
        task = {"document": key, "system": SYSTEMS[system], "worker": f"{study}-{worker}"}
        rows.append({**task, "question": question, "answer": answer, "mark": mark, **more})
    _load(study, "answers", rows)


def _paid(crowd):
    """An approval with a bonus, a rejection, and a submission that awaits review."""
    study = crowd.via
    _mills(study, 1)
    options = {"endpoint": crowd.standin.endpoint, "reward": "0.50", "budget": "20.00"}
    options |= {"review_by_hand": True} if study == "prolific" else {}
    cost = _api("POST", f"{study}/quote/", via=study, options=options)["quote"]["cost"]
    _api("POST", f"{study}/launch/", via=study, options=options, agreed_cost=cost)
    for number, colour in enumerate(("red", "crimson", "blue"), 1):
        crowd.took(crowd.work(number, {"answer-1": "Ada", "answer-2": colour}), 100 * number)
    _api("POST", f"{study}/sync/")
    good, bad, _ = sorted(row["id"] for row in _api("GET", f"{study}/workers/")["results"])
    _api("POST", f"{study}/pay/approve/", workers=[good])
    _api("POST", f"{study}/pay/bonus/", workers=[good], amount="0.25", message="Thank you.", occasion="thanks")
    if study == "prolific":
        reason = "None of the answers has anything to do with the summary that was shown. " * 2
        _api("POST", f"{study}/pay/reject/", workers=[bad], message=reason, category="LOW_EFFORT")
    _api("POST", f"{study}/{'close' if study == 'mturk' else 'sync'}/")
