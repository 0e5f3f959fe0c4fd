"""What is checked before a study is frozen and published on Prolific, and what it is published with."""

from urllib.parse import parse_qs, urlsplit

import pytest
from django.apps import apps
from django.core import serializers
from django.core.management import call_command
from django.db import transaction

from qaeval.admin.base import page_url
from qaeval.errors import QaevalError
from qaeval.models import Study, Submission, Worker
from qaeval.recruiters import registry
from tests.support.crowds import BASE
from tests.support.factories import draft
from tests.support.paid import launch, sync, terms

pytestmark = pytest.mark.django_db(transaction=True)


def assert_refused(crowd, cause, **options):
    with pytest.raises(QaevalError, match=cause):
        launch(crowd, options)
    assert (Study.objects.get().is_draft, crowd.listings()) == (True, [])


def test_pay_under_the_minimum_is_refused_before_freezing(crowd):
    crowd.market.currency = "USD"
    assert_refused(crowd, r"\$0.60 an hour is under Prolific's minimum", reward="0.10", minutes=10, currency="USD")


def test_a_currency_that_is_not_the_workspaces_is_refused(crowd):
    crowd.market.currency = "USD"
    assert_refused(crowd, "pays in USD, not in GBP", currency="GBP")


def test_the_currency_is_the_workspaces_by_default(crowd):
    crowd.market.currency = "USD"
    assert launch(crowd).currency == "USD"


def test_a_launch_that_the_balance_cannot_pay_for_is_refused(crowd):
    crowd.market.balance = 500
    assert_refused(crowd, "costs £5.33, and the account has £5.00")


def test_a_study_that_prolific_refuses_is_a_draft_again_and_can_be_corrected(crowd, admin_client):
    funds = crowd.market.balance
    with transaction.atomic():  # Which holds the sync back until someone else has spent the funds.
        launch(crowd)
        crowd.market.balance = 0
    study = Study.objects.get()
    assert (study.is_draft, study.tasks_per_worker, study.ledger.count()) == (True, draft("other").tasks_per_worker, 0)
    assert "insufficient funds" in admin_client.get(page_url(study, "change")).text

    crowd.market.balance = funds
    call_command("set", "study", "workers_per_summary=1")
    study.refresh_from_db()
    registry.launch(study, "prolific", terms(crowd, reward="1.20"), BASE)
    sync(study)
    assert [(s.status, s.places, s.reward) for s in crowd.listings()] == [("UNPUBLISHED", 4, 100), ("ACTIVE", 2, 120)]


def test_a_content_warning_is_published(crowd):
    assert_refused(crowd, "Choose the content warning", content_warning_details="Death.")
    launch(crowd, {"content_warnings": "sensitive", "content_warning_details": "News of violence."})
    published = crowd.listings()[0].properties
    assert (published["content_warnings"], published["content_warning_details"]) == (["sensitive"], "News of violence.")


@pytest.mark.parametrize("seen_while_reading", [False, True])
def test_someone_who_declines_is_asked_to_return_and_nothing_is_stored_about_them(crowd, seen_while_reading):
    study, listing = launch(crowd), crowd.listings()[0]
    work = crowd.market.start(listing, crowd.name(1))
    decline = crowd.browse(crowd.market.address(work)).html.select_one("a[href*='cc=']")["href"]
    sync(study, seen_while_reading)
    crowd.market.complete(work, parse_qs(urlsplit(decline).query)["cc"][0])
    assert [c["code_type"] for c in listing.properties["completion_codes"] if c["code"] == work.code] == ["NO_CONSENT"]
    sync(study)
    assert (bool(work.return_requested), work.rewards) == (True, 0)
    crowd.give_back(work)
    sync(study)
    rows = [row for model in apps.get_app_config("qaeval").get_models() for row in model.objects.all()]
    stored = serializers.serialize("json", rows)
    assert (work.participant in stored, work.id in stored) == (False, False)
    assert (Worker.objects.count(), Submission.objects.count()) == (0, 0)
