"""Launching on the marketplaces' stand-ins, reviewing workers, and paying them."""

from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from qaeval.models import Answer, Study
from qaeval.studies.core.roles import Role
from tests.api.support import STUDY, caller, failure, ok
from tests.support.crowds import MTurkCrowd
from tests.support.factories import SYSTEMS

pytestmark = pytest.mark.django_db(transaction=True)
PAID = "/api/v1/studies/paid/"


@pytest.fixture
def payer(paid):
    return caller("payer", paid, Role.COLLABORATOR)


def worker_ids(client):
    return sorted(row["id"] for row in ok(client.get(PAID + "workers/"))["results"])


def test_a_paid_launch_needs_the_quoted_cost_and_publishes_once(api, standin, settings):
    api.defaults["HTTP_HOST"], crowd = "127.0.0.1", MTurkCrowd(standin)
    settings.QAEVAL_MTURK_ENDPOINT = standin.endpoint
    plan = {"via": "mturk", "options": {"reward": "0.50"}}
    cost = ok(api.post(STUDY + "quote/", plan))["quote"]["cost"]
    assert f'"agreed_cost": "{cost}"' in failure(api.post(STUDY + "launch/", plan))[2]
    for wrong in ("0", "4.79"):
        assert "cost has changed" in failure(api.post(STUDY + "launch/", plan | {"agreed_cost": wrong}))[2]
    assert (cost, Study.objects.get().state, crowd.places()) == ("4.80", "draft", 0)
    for _ in range(2):
        started = api.post(STUDY + "launch/", plan | {"agreed_cost": 4.8})
        assert (started.status_code, ok(api.get(started["Location"]))["error"]) == (202, "")
    assert (crowd.places(), ok(api.get(STUDY + "money/"))["committed"]) == (8, "4.80")
    ok(api.post(STUDY + "close/"), 202)
    ok(api.post(STUDY + "money/delete-hits/"), 202)
    assert "2 deleted" in ok(api.get(STUDY + "progress/"))["status"][0]


@pytest.mark.parametrize(
    ("via", "options", "message"),
    [
        ("prolific", {"endpoint": "not a url"}, "Only an administrator"),
        ("mturk", {"countries": "Wales"}, "two-letter codes"),
        ("link", {"reward": "1"}, "no option reward"),
        ("link", {"require_id": "perhaps"}, "valid boolean"),
        ("link", {"budgte": "1"}, "No such field"),
    ],
)
def test_launch_options_are_held_to_the_recruiters_own_form(api, via, options, message):
    assert message in failure(api.post(STUDY + "launch/", {"via": via, "options": options}))[2]


def test_workers_go_by_pseudonym_unless_asked_and_their_tasks_name_no_system(payer, paid, crowd):
    first, *_ = worker_ids(payer)
    ok(payer.post(PAID + "pay/approve/", {"workers": [first]}), 202)
    for route in ("workers/", "ledger/"):
        plain, real = payer.get(PAID + route).text, payer.get(PAID + route + "?real_ids=true").text
        assert (crowd.name(0) in plain, paid.work[0].id in plain, crowd.name(0) in real) == (False, False, True)
    tasks = payer.get(PAID + f"workers/{first}/tasks/")
    [task] = ok(tasks)["results"]
    assert [row["answer"] for row in task["answers"]] == ["Ada", "crimson"]
    assert ("fast" in [signal["kind"] for signal in task["signals"]], [s for s in SYSTEMS if s in tasks.text]) == (
        True,
        [],
    )


def test_excluding_blocking_and_erasing_show_in_the_progress(payer, paid):
    first, second, third = worker_ids(payer)

    def done():
        [row] = ok(payer.get(PAID + "progress/documents/"))["results"]
        return ok(payer.get(PAID + "progress/"))["done"], sum(cell["done"] for cell in row["systems"].values())

    exclusion = {"workers": [first, second], "reason": "Too fast."}
    assert [ok(payer.post(PAID + "workers/exclude/", exclusion))["changed"] for _ in range(2)] == [2, 0]
    assert done() == (1, 1)
    ok(payer.post(PAID + "workers/include/", {"tasks": [paid.assignments.get(worker=first).pk]}))
    assert done() == (2, 2)
    assert failure(payer.post(PAID + "workers/include/", {}))[1] == "invalid"
    ok(payer.post(PAID + "workers/block/", {"workers": [first, second]}))
    assert ok(payer.post(PAID + "workers/unblock/", {"workers": [first, third]}))["changed"] == 1
    ok(payer.post(PAID + f"workers/{third}/erase/"), 204)
    assert (done(), Answer.objects.count(), worker_ids(payer)) == ((1, 1), 4, [first, second])


def test_approvals_rejections_returns_and_bonuses_reach_the_marketplace_once(payer, paid, crowd):
    (good, bad, unsure), work = worker_ids(payer), paid.work
    bonus = {"workers": [good], "amount": "0.25", "message": "Thank you.", "occasion": "thanks"}
    for expected in (1, 0):
        assert payer.post(PAID + "pay/approve/", {"workers": [good]}).json()["changed"] == expected
        assert payer.post(PAID + "pay/bonus/", bonus).json()["changed"] == expected
    rejection = {"workers": [bad], "category": "OTHER", "message": "No."}
    assert "100 characters" in failure(payer.post(PAID + "pay/reject/", rejection))[2]
    ok(payer.post(PAID + "pay/reject/", rejection | {"message": "The answers were not in earnest. " * 4}), 202)
    ok(payer.post(PAID + "pay/ask-return/", {"workers": [unsure], "message": "Please return it."}), 202)
    assert ([w.rewards for w in work], crowd.bonuses(work[0])) == ([1, 0, 0], [Decimal("0.25")])
    assert work[1].status.lower() == "rejected"
    crowd.give_back(work[2])
    ok(payer.post(PAID + "sync/"), 202)
    ok(payer.post(PAID + "pay/unpaid-work/", {"workers": [unsure]}), 202)
    assert crowd.bonuses(work[2]) == [Decimal("0.50")]


def test_a_top_up_needs_its_cost_agreed_and_room_in_the_budget(payer, paid, crowd):
    ok(payer.post(PAID + "pay/approve/", {"workers": worker_ids(payer)}), 202)
    money, quote = ok(payer.get(PAID + "money/")), ok(payer.get(PAID + "money/top-up/"))
    assert (money["rate"]["hourly"], money["paid"], quote["submissions"]) == ("3.00", "2.00", 3)
    top_up = {"hourly": quote["hourly"], "agreed_cost": quote["cost"]}
    assert "cost has changed" in failure(payer.post(PAID + "money/top-up/", top_up | {"agreed_cost": "1"}))[2]
    ok(payer.put(PAID + "money/budget/", {"budget": money["committed"]}))
    assert "Raise the budget" in failure(payer.post(PAID + "money/top-up/", top_up))[2]
    assert ok(payer.put(PAID + "money/budget/", {"budget": 20}))["budget"] == "20.00"
    ok(payer.post(PAID + "money/top-up/", top_up), 202)
    assert [crowd.bonuses(work) for work in paid.work] == [[Decimal(1)]] * 3


def test_without_prolifics_api_its_export_is_read_and_a_person_settles_the_ledger(api, crowd, settings):
    api.defaults["HTTP_HOST"] = "127.0.0.1"
    assert "pays nobody" in failure(api.get(STUDY + "money/"))[2]
    settings.QAEVAL_PROLIFIC_URL = crowd.standin.endpoint
    plan = {"via": "prolific", "options": {"by_hand": True}}
    ok(api.post(STUDY + "launch/", plan | {"agreed_cost": ok(api.post(STUDY + "quote/", plan))["quote"]["cost"]}))
    code = Study.objects.get().recruiter_options["code"]
    text = f"Submission id,Participant id,Status,Completion code\n{crowd.name(9)},{crowd.name(1)},APPROVED,{code}"
    file = {"file": SimpleUploadedFile("export.csv", text.encode())}
    assert ok(api.post(STUDY + "money/prolific-export/", file, format="multipart"))["notes"] == ["Read 1 submission."]
    [worker] = [row["id"] for row in ok(api.get(STUDY + "workers/"))["results"]]
    ok(api.post(STUDY + "pay/bonus/", {"workers": [worker], "amount": "0.10", "message": "Thanks.", "occasion": "a"}))
    [entry] = ok(api.get(STUDY + "ledger/?state=planned"))["results"]
    ok(api.post(STUDY + f"ledger/{entry['id']}/decide/", {"outcome": entry["choices"][0]}))
    assert ok(api.get(STUDY + "ledger/?state=planned"))["count"] == 0
