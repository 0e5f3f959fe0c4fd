"""MTurk is the truth about its own HITs, whoever changed them there."""

from decimal import Decimal

import pytest
from django.core.management import call_command

from qaeval.errors import QaevalError
from qaeval.recruiters.mturk import hits
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.pay import budget, ledger, payments
from tests.support.crowds import MTurkCrowd
from tests.support.paid import launch, status, submission, sync

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def crowd(standin):
    return MTurkCrowd(standin)


def on_offer(crowd):
    return [crowd.market.can_accept(hit, "ANEWCOMER") for hit in crowd.listings()]


def test_a_hit_expired_on_the_site_stays_so_until_the_researcher_reopens_it(crowd):
    study = launch(crowd)
    crowd.market.expire(hit := crowd.listings()[0])
    sync(study)
    lifecycle.move(study, "pause", ""), lifecycle.move(study, "resume", "")
    assert on_offer(crowd) == [False, True, True]
    assert f"1 HIT as expired, and not by qaeval: {hit.id}" in status(study)
    call_command("sync", "study", "--reopen")
    assert (on_offer(crowd), crowd.places(), "not by qaeval" in status(study)) == ([True] * 3, 12, False)


def test_a_hit_deleted_on_the_site_is_replaced_only_when_the_researcher_says_so(crowd):
    study = launch(crowd)
    crowd.market.expire(hit := crowd.listings()[0]), crowd.market.delete(hit)
    work = crowd.work(1)
    sync(study)
    assert (work.rewards, sum(on_offer(crowd))) == (1, 2)
    assert f"1 HIT as deleted, and not by qaeval: {hit.id}" in status(study)
    call_command("sync", "study", "--reopen")
    sync(study)
    assert (sum(on_offer(crowd)), "not by qaeval" in status(study)) == (3, False)


def test_a_bonus_after_the_hits_are_deleted_is_refused_first(crowd):
    study, work = launch(crowd), crowd.work(1)
    lifecycle.move(study, "close", "")
    sync(study)
    hits.delete(study, "")
    with pytest.raises(QaevalError, match="HIT that has been deleted"):
        payments.bonus_each(study, [submission(work)], Decimal("0.25"), "Thanks.", "x", "")
    assert not ledger.open_entries(study).exists()


def test_assignments_and_bonuses_from_the_site_enter_the_ledger(crowd):
    study, work = launch(crowd), crowd.work(1)
    crowd.market.add_assignments(crowd.listings()[0], 1), crowd.market.pay_bonus(work, Decimal("0.50"))
    sync(study)
    spending = budget.spending(study)
    assert (spending.paid, spending.committed) == (crowd.market.spent(), Decimal("16.20"))
