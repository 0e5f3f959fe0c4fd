"""A submission has one balance, which approvals, shares and top-ups all settle."""

from decimal import Decimal

import pytest

from qaeval.models import Worker
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.pay import budget, payments
from qaeval.studies.review import erasure
from tests.support.paid import balances, begin, launch, status, submission, sync

pytestmark = pytest.mark.django_db(transaction=True)


def pay_unpaid(study):
    sync(study)
    paid = payments.pay_unpaid_work(study, study.submissions.all(), "researcher")
    sync(study)
    return paid


def test_someone_who_finishes_times_out_and_is_paid_cannot_be_paid_again_by_completing_late(crowd):
    study = launch(crowd, {"budget": "50"})
    work, _ = begin(crowd, 1, 3)
    crowd.market.time_out(work)
    assert pay_unpaid(study) == 1
    if work.status == "TIMED-OUT":
        crowd.market.complete(work, study.recruiter_options["code"])
    assert (pay_unpaid(study), crowd.market.received(work)) == (0, 100)


def test_the_rest_of_a_reward_is_paid_to_someone_who_finishes_after_their_share(crowd, admin_client):
    study = launch(crowd, {"budget": "50"})
    work, page = begin(crowd, 1, 2)
    crowd.market.time_out(work)
    pay_unpaid(study)
    assert crowd.market.received(work) == 67
    crowd.answer(page)
    assert (pay_unpaid(study), pay_unpaid(study)) == (1, 0)
    assert crowd.bonuses(work) == [Decimal("0.67"), Decimal("0.33")]
    assert balances(admin_client, study) == {work.participant: "£1.00 £1.00 –"}


def test_someone_who_completes_late_after_a_share_gets_the_rest_and_is_asked_to_return(crowd):
    study = launch(crowd, {"budget": "50"})
    work, page = begin(crowd, 1, 2)
    crowd.market.time_out(work)
    pay_unpaid(study)
    crowd.answer(page)
    crowd.market.complete(work, study.recruiter_options["code"])
    sync(study)
    assert (crowd.market.received(work), bool(work.return_requested)) == (100, True)
    assert "An approval would pay £1.00 again" in status(study)
    crowd.give_back(work)
    sync(study)
    assert study.assignments.filter(counted=True).count() == 3


def test_a_bundle_cut_short_by_a_pause_is_worth_the_whole_reward_after_a_time_out(crowd):
    study = launch(crowd, {"budget": "50"}, documents=5)
    work, page = crowd.start(1)
    lifecycle.move(study, "pause", "")
    assert not crowd.answer(page).is_task
    crowd.market.time_out(work)
    pay_unpaid(study)
    assert crowd.market.received(work) == 100


@pytest.mark.parametrize("leave", ["give_back", "time_out"])
def test_returned_and_timed_out_work_can_be_approved(crowd, leave):
    study = launch(crowd)
    work, _ = begin(crowd, 1, 1)
    getattr(crowd.market, leave)(work)
    sync(study)
    assert [payments.approve(study, [submission(work)], "researcher") for _ in range(2)] == [1, 0]
    assert (pay_unpaid(study), work.status, crowd.market.received(work)) == (0, "APPROVED", 100)


@pytest.mark.parametrize("synced", [True, False])
def test_someone_who_submits_after_timing_out_is_told_what_is_saved_and_earned(crowd, admin_client, synced):
    study = launch(crowd)
    work, page = begin(crowd, 1, 1 if synced else 2)
    crowd.market.time_out(work)
    sync(study, synced)
    page, (tasks, earned) = crowd.answer(page), (2, "£0.67") if synced else (3, "£1.00")
    assert page.status == 200
    assert f"answers to {tasks} tasks are saved, and have earned {earned}" in page.html.text
    sync(study)
    assert f"{earned} is owed" in status(study)
    assert balances(admin_client, study) == {work.participant: f"{earned} £0.00 {earned}"}
    pay_unpaid(study)
    assert crowd.market.received(work) == (67 if synced else 100)
    if synced:
        assert "has been paid" in crowd.browse(page.url).html.text


@pytest.mark.parametrize("left_first", [True, False])
def test_erasing_someone_pays_for_their_unpaid_work(crowd, left_first):
    study = launch(crowd)
    work, _ = begin(crowd, 1, 2)
    if left_first:
        crowd.market.time_out(work)
    sync(study)
    erasure.erase(Worker.objects.get(), "")
    if not left_first:
        crowd.market.time_out(work)
    sync(study, 3)
    assert crowd.market.received(work) == 67
    assert not study.submissions.filter(external_id=work.id).exists()


def test_work_that_is_done_is_paid_beyond_the_default_budget_and_a_gift_is_not(crowd):
    study, left = launch(crowd), []
    for number in range(4):
        left.append(work := begin(crowd, number, 2)[0])
        crowd.give_back(work)
        sync(study)
    assert pay_unpaid(study) == 4
    assert [crowd.market.received(work) for work in left] == [67] * 4
    assert budget.spending(study).committed > study.budget
    with pytest.raises(budget.OverBudget):
        payments.bonus_each(study, [submission(work)], Decimal(1), "Thanks.", "gift", "")


def test_a_share_paid_on_the_site_is_not_offered_again(crowd):
    study = launch(crowd)
    work, _ = begin(crowd, 1, 2)
    crowd.market.time_out(work), crowd.market.pay_bonus(work, 50)
    pay_unpaid(study)
    assert crowd.bonuses(work) == [Decimal("0.50"), Decimal("0.17")]


@pytest.mark.parametrize("vat", ["0", "0.2"])
def test_the_money_tab_equals_prolific_to_the_penny(crowd, vat):
    crowd.market.vat_rate = Decimal(vat)
    study, listing = launch(crowd, workers=4), crowd.listings()[0]
    assert (listing.places, budget.spending(study).committed * 100) == (8, {"0": 1067, "0.2": 1120}[vat])
    for number in range(8):
        crowd.work(number)
        sync(study, 1)
        assert budget.spending(study).paid * 100 == crowd.market.spent(listing)


@pytest.mark.parametrize("fault", [None, "lost"])
def test_a_bonuss_message_reaches_the_worker_once(crowd, fault):
    study, work = launch(crowd), crowd.work(1)
    sync(study)
    crowd.standin.faults.planned += [("send_message", fault)] * bool(fault)
    payments.bonus_each(study, [submission(work)], Decimal("0.25"), "Thanks for <the> care.", "x", "")
    sync(study)
    assert [(message["recipient_id"], message["body"]) for message in crowd.market.messages] == [
        (work.participant, "We have sent you a bonus of £0.25. Thanks for <the> care.")
    ]
