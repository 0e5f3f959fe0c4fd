"""Paying is the same in the admin, the API and the terminal, and each says whom it affects before it acts."""

from decimal import Decimal

import pytest
from django.core.management import call_command

from qaeval.admin.base import page_url
from qaeval.errors import QaevalError
from qaeval.models import Worker
from qaeval.studies.pay import payments
from tests.api.support import STUDY, caller, failure, ok
from tests.support.crowds import BASE, MTurkCrowd, ProlificCrowd
from tests.support.factories import answer, claim, launched, parse_csv
from tests.support.paid import REASON, agree, balances, begin, html, launch, submission, sync
from tests.test_doors import doors, printed

pytestmark = pytest.mark.django_db(transaction=True)
DOORS = pytest.mark.parametrize("door", ["admin", "api", "terminal"])


@pytest.fixture
def crowd(prolific):
    return ProlificCrowd(prolific)


def timed_out(crowd, study, number, tasks):
    work, page = begin(crowd, number, tasks)
    crowd.market.time_out(work)
    sync(study)
    return work, page


@DOORS
@pytest.mark.parametrize(("action", "decided"), [("approve", "Approved"), ("reject", "Rejected")])
def test_ticking_one_of_three_hits_decides_only_that_one(standin, client, door, action, decided):
    study = launch(crowd := MTurkCrowd(standin), {"review_by_hand": True})
    done, (admin, api) = [crowd.work(1) for _ in range(3)], doors(study, client)
    sync(study)
    task, message = submission(done[1]).assignment, {"message": REASON} if action == "reject" else {}
    if door == "admin":
        admin.post(page_url(study, "workers", task.worker_id), {"action": action, "ticked": task.pk} | message)
    elif door == "api":
        body = {"workers": [task.worker_id], "tasks": [task.pk]} | message
        ok(api.post(f"{STUDY}pay/{action}/", body, format="json"), 202)
    else:
        call_command("pay", "study", crowd.name(1), f"--{action}", "--document", task.document_key, "--yes", **message)
    assert [work.status for work in done] == ["Submitted", decided, "Submitted"]


@DOORS
@pytest.mark.parametrize("exclude", [True, False])
def test_rejecting_excludes_the_work_unless_the_researcher_keeps_it(crowd, client, door, exclude):
    study, work, _ = launch(crowd, {"review_by_hand": True}), crowd.work(1), crowd.work(2)
    sync(study)
    (admin, api), worker = doors(study, client), submission(work).worker_id
    grounds = {"message": REASON, "category": "OTHER"}
    if door == "admin":
        asked = {"action": "reject", "ticked": worker, "preview": "yes"}
        preview = admin.post(page_url(study, "workers"), asked | grounds)
        assert work.status == "AWAITING REVIEW"
        agree(admin, preview, **{} if exclude else {"exclude": None})
    elif door == "api":
        ok(api.post(STUDY + "pay/reject/", {"workers": [worker], "exclude": exclude} | grounds, format="json"), 202)
    else:
        call_command("pay", "study", work.participant, "--reject", "--yes", keep_in_scores=not exclude, **grounds)
    assert (work.status, study.assignments.filter(counted=True).count()) == ("REJECTED", 3 if exclude else 6)


def test_each_door_shows_the_same_balances_and_the_same_preview_and_changes_nothing(crowd, client, capsys):
    study, paid = launch(crowd), crowd.work(1)
    (left, _), (admin, api) = timed_out(crowd, study, 2, 2), doors(study, client)
    before = list(study.ledger.values()), study.events.count()

    assert balances(admin, study) == {left.participant: "£0.67 £0.00 £0.67", paid.participant: "£1.00 £1.00 –"}
    for rows in (ok(api.get(STUDY + "workers/"))["results"], parse_csv(printed(capsys, "workers", "study"))):
        figures = [" ".join(row[name] for name in ("earned", "paid", "owed")) for row in rows]
        assert figures == ["0.67 0.00 0.67", "1.00 1.00 0.00"]
    assert ok(api.get(STUDY + "money/"))["owed"] == "0.67"
    assert "Paid, with fees: £1.33\nOwed to workers: £0.67" in printed(capsys, "money", "study")

    ids = list(Worker.objects.values_list("pk", flat=True))
    page = html(admin.post(page_url(study, "workers"), {"action": "pay_unpaid", "ticked": ids, "preview": "yes"}))
    [row] = page.select("#preview tbody tr")
    assert list(row.stripped_strings) == [left.participant, f"{left.id}, timed out", "Bonus", "£0.00", "£0.67"]
    assert "costs £0.89 with fees" in page.text
    preview = ok(api.post(STUDY + "pay/unpaid-work/", {"workers": ids, "preview": True}, format="json"))["preview"]
    assert ([effect["amount"] for effect in preview["effects"]], preview["cost"]) == (["0.67"], "0.89")
    with pytest.raises(QaevalError, match=r"for £0\.89 with fees, add --yes"):
        call_command("pay", "study", left.participant, paid.participant, "--unpaid")
    assert "has had £0.00, gets £0.67" in capsys.readouterr().err
    assert ((list(study.ledger.values()), study.events.count()), left.bonuses) == (before, [])


@pytest.mark.parametrize("door", ["admin", "api"])
def test_an_old_preview_pays_nothing_and_one_sent_twice_pays_once(crowd, client, door):
    study = launch(crowd)
    (work, page), (admin, api) = timed_out(crowd, study, 1, 1), doors(study, client)
    worker = submission(work).worker_id

    def look():
        if door == "admin":
            shown = admin.post(page_url(study, "workers"), {"action": "pay_unpaid", "ticked": worker, "preview": "yes"})
            return lambda: agree(admin, shown).text
        shown = ok(api.post(STUDY + "pay/unpaid-work/", {"workers": [worker], "preview": True}, format="json"))[
            "preview"
        ]
        body = {"workers": [worker], "agreed": shown["digest"]}
        return lambda: api.post(STUDY + "pay/unpaid-work/", body, format="json").text

    go_ahead = look()
    crowd.answer(page)
    assert "have changed since you saw them" in go_ahead()
    assert work.bonuses == []
    go_ahead = look()
    go_ahead(), go_ahead()
    assert crowd.market.received(work) == 67


def test_a_bonus_from_the_terminal_is_paid_again_only_for_a_new_occasion(crowd):
    study, work = launch(crowd), crowd.work(1)
    sync(study)
    for occasion in ([], [], ["--occasion", "second"]):
        call_command("pay", "study", work.participant, "--bonus", "0.25", "--message", "Thanks.", "--yes", *occasion)
    assert crowd.market.received(work) == 150


def test_the_terminal_sets_the_budget_tops_up_and_decides_an_entry(crowd, capsys):
    study, done = launch(crowd), [crowd.work(number) for number in range(3)]
    for work in done:
        crowd.took(work, 600)
    sync(study)
    assert "Budget: £20.00" in printed(capsys, "money", "study", "--budget", "20")
    with pytest.raises(QaevalError, match="add --yes"):
        call_command("money", "study", "--top-up", "9")
    for _ in range(2):
        assert "Real hourly rate: £9.00" in printed(capsys, "money", "study", "--top-up", "9", "--yes")
    assert [crowd.market.received(work) for work in done] == [150] * 3

    crowd.market.balance = 0
    payments.bonus_each(study, [submission(work)], Decimal("0.01"), "Thanks.", "x", "")
    entry = str(study.ledger.last().pk)
    assert f"Entry {entry}: Bonus £0.01" in printed(capsys, "money", "study")
    with pytest.raises(QaevalError, match="takes cancelled"):
        call_command("money", "study", "--decide", entry, "done")
    assert "Entry" not in printed(capsys, "money", "study", "--decide", entry, "cancelled")


def test_the_api_reopens_a_study_and_says_why_a_launch_would_be_refused(crowd, settings):
    settings.QAEVAL_PUBLIC_URL = BASE
    study, listing = launch(crowd), crowd.listings()[0]
    crowd.market.pause(listing)
    sync(study)
    api = caller("owner", is_superuser=True)
    ok(api.post(STUDY + "money/reopen/"), 202)
    assert listing.status == "ACTIVE"

    ok(api.post(STUDY + "clone/", {"slug": "copy"}, format="json"), 201)
    body = {"via": "prolific", "options": {"endpoint": crowd.standin.endpoint, "reward": "0.10", "minutes": 10}}
    refusal = ok(api.post("/api/v1/studies/copy/quote/", body, format="json"))["quote"]["refusal"]
    assert "under Prolific's minimum" in refusal
    assert refusal in failure(api.post("/api/v1/studies/copy/launch/", body, format="json"))[2]


def test_a_worker_is_found_by_completion_code(client, capsys):
    admin, api = doors(study := launched(), client)
    for name in ("ann", "bob"):
        answer(claim(study, name))
    code = study.participations.get(worker__name="bob").code
    typed = f" {code.lower()} "
    page = html(admin.get(page_url(study, "workers"), {"search": typed}))
    assert [link.text for link in page.select("#workers a")] == ["bob"]
    found = ok(api.get(STUDY + "workers/", {"search": typed, "real_ids": True}))["results"]
    assert [row["worker"] for row in found] == ["bob"]
    assert [row["worker"] for row in parse_csv(printed(capsys, "workers", "study", typed, "--real-ids"))] == ["bob"]
    call_command("erase", "study", code, "--yes")
    assert [worker.name for worker in Worker.objects.filter(erased=False)] == ["ann"]
