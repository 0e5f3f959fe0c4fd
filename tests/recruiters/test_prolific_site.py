"""Prolific is the truth about its own state, whoever changed it there."""

from decimal import Decimal

import pytest
from django.core.management import call_command

from qaeval.admin.base import page_url
from qaeval.errors import QaevalError
from qaeval.models import Job
from qaeval.recruiters import registry
from qaeval.studies.crowd import counting
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.pay import budget, payments
from tests.support.paid import REASON, begin, html, launch, status, submission, sync

pytestmark = pytest.mark.django_db(transaction=True)


def keeps_syncing():
    return Job.objects.get().due_at is not None


@pytest.mark.parametrize(
    ("change", "state", "notice"),
    [("stop", "COMPLETED", "stopped on Prolific"), ("pause", "PAUSED", "paused on Prolific, and not by qaeval")],
)
def test_a_study_halted_on_the_site_stays_so_until_the_researcher_reopens_it(
    crowd, admin_client, change, state, notice
):
    study, _ = launch(crowd), crowd.work(1)
    sync(study)
    getattr(crowd.market, change)(listing := crowd.listings()[0])
    sync(study)
    lifecycle.move(study, "pause", ""), lifecycle.move(study, "resume", "")
    assert (listing.status, listing.places) == (state, 4)
    overview = page_url(study, "change")
    assert notice in html(admin_client.get(overview)).select_one("p.note").text

    for _ in range(2):
        admin_client.post(overview, {"action": "reopen"})
    assert (listing.status, listing.places) == ("ACTIVE", 4 + (change == "stop"))
    assert notice not in status(study)


def test_a_pause_of_qaevals_own_is_undone_but_not_one_that_follows_it(crowd):
    study, listing = launch(crowd), crowd.listings()[0]
    lifecycle.move(study, "pause", "")
    assert listing.status == "PAUSED"
    lifecycle.move(study, "resume", "")
    assert listing.status == "ACTIVE"
    crowd.market.pause(listing)
    sync(study)
    assert listing.status == "PAUSED"
    call_command("sync", "study", "--reopen")
    assert listing.status == "ACTIVE"


def test_a_study_stopped_with_unreviewed_work_gets_no_illegal_transition(crowd):
    study, work = launch(crowd, {"review_by_hand": True}), crowd.work(1)
    crowd.market.stop(listing := work.study)
    sync(study)
    assert (listing.status, listing.places) == ("AWAITING REVIEW", 4)
    lifecycle.move(study, "close", "")
    payments.approve(study, [submission(work)], "")
    sync(study)
    assert (listing.status, work.rewards) == ("COMPLETED", 1)


def test_a_study_that_filled_gets_a_place_for_excluded_work(crowd):
    study = launch(crowd, workers=1)
    crowd.work(0), crowd.work(1)
    listing = crowd.listings()[0]
    sync(study)
    assert (listing.status, "stopped" in status(study)) == ("COMPLETED", False)
    counting.exclude(study, study.assignments.filter(worker__name=crowd.name(0)), "A colleague.", "")
    sync(study)
    assert (listing.status, listing.places) == ("ACTIVE", 3)


def test_a_raised_reward_and_added_places_are_read_and_make_a_top_up_needless(crowd):
    study = launch(crowd, {"budget": "50"})
    for number in range(3):
        crowd.took(work := crowd.work(number), 600)
    sync(study)
    assert set(payments.top_up_amounts(study, Decimal(9)).values()) == {Decimal("0.50")}
    crowd.market.raise_reward(listing := work.study, 150)
    crowd.market.add_places(listing, 2)
    sync(study)
    assert (payments.real_rate(study).hourly, payments.top_up_amounts(study, Decimal(9))) == (9, {})
    spending = budget.spending(study)
    assert (spending.paid * 100, spending.committed) == (crowd.market.spent(listing), 12)
    assert "from £1.00 to £1.50. Added on Prolific: 2 places." in status(study)


def test_a_study_closed_while_it_is_publishing_is_stopped_once_it_can_be(crowd):
    crowd.market.publishing_delay = 60
    study = launch(crowd)
    lifecycle.move(study, "close", "")
    assert (crowd.listings()[0].status, keeps_syncing()) == ("PUBLISHING", True)
    crowd.market.clock_offset = 61
    sync(study)
    assert (crowd.listings()[0].status, keeps_syncing()) == ("COMPLETED", False)


def test_a_study_closed_while_a_submission_is_processing_syncs_until_it_is_paid(crowd):
    crowd.market.processing_delay = 60
    study, work = launch(crowd), crowd.work(1)
    lifecycle.move(study, "close", "")
    sync(study)
    assert (work.status, keeps_syncing()) == ("PROCESSING", True)
    crowd.market.clock_offset = 61
    sync(study)
    assert (work.rewards, keeps_syncing()) == (1, False)


def test_a_partial_approval_is_booked_at_what_it_paid(crowd):
    study = launch(crowd, {"review_by_hand": True})
    whole, part = crowd.work(1), crowd.work(2)
    crowd.market.approve(whole), crowd.market.partly_approve(part, 40)
    sync(study)
    assert budget.spending(study).paid * 100 == crowd.market.spent(part.study) == 187


def test_an_unknown_status_does_not_end_a_bundle(crowd):
    study = launch(crowd)
    work, page = begin(crowd, 1, 1)
    work.status = "UNKNOWN"
    sync(study)
    page = crowd.answer(page)
    assert page.is_task
    work.status = "ACTIVE"
    crowd.finish(work, page)
    sync(study)
    assert (study.assignments.filter(counted=True).count(), work.rewards) == (3, 1)


def test_work_whose_return_was_asked_for_on_the_site_is_not_approved(crowd):
    study, work = launch(crowd), crowd.work(1)
    crowd.market.request_return(work)
    sync(study)
    assert (work.status, submission(work).return_requested) == ("AWAITING REVIEW", True)


def test_an_approval_after_21_days_and_a_bonus_on_the_site_enter_the_ledger(crowd):
    study, work = launch(crowd, {"review_by_hand": True}), crowd.work(1)
    crowd.market.clock_offset = 21 * 24 * 3600 + 60
    crowd.market.pay_bonus(work, 30)
    sync(study, 3)
    assert budget.spending(study).paid * 100 == crowd.market.spent(work.study) == 173


def test_rejected_work_that_still_counts_is_pointed_out(crowd):
    study, work = launch(crowd, {"review_by_hand": True}), crowd.work(1)
    sync(study)
    registry.reject(study, [submission(work)], REASON, "OTHER", "")
    sync(study)
    assert "The scores include 3 rejected tasks" in status(study)


def test_there_is_nothing_to_reopen_while_the_study_runs(crowd):
    launch(crowd)
    with pytest.raises(QaevalError, match="nothing of it is paused or stopped"):
        call_command("sync", "study", "--reopen")
