"""Unpatched boto3 against the local stand-in."""

from datetime import timedelta
from decimal import Decimal
from urllib.parse import urlencode

import httpx
import pytest
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.models import Assignment, Hit, Job, LedgerEntry, Slot, Study, Submission
from qaeval.recruiters import registry
from qaeval.recruiters.mturk import client, hits
from qaeval.recruiters.mturk.standin import api
from qaeval.studies.core import jobs
from qaeval.studies.crowd import counting
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.pay import payments
from tests.support.factories import draft, lapse
from tests.support.pages import RIGHT, visit

pytestmark = pytest.mark.django_db(transaction=True)
BASE = "http://127.0.0.1"


def launch(standin, slug="study", options=None, **design):
    study = draft(slug, **design)
    registry.launch(study, "mturk", {"endpoint": standin.url, "reward": "0.50", **(options or {})}, BASE)
    return study


def first_hit(standin):
    return next(iter(standin.market.hits.values()))


def frame(hit, **parameters):
    return hit.url.removeprefix(BASE) + "?" + urlencode({"hitId": hit.id, **parameters})


def accept(standin, hit, worker, **overrides):
    work = standin.market.accept(hit, worker)
    parameters = {"assignmentId": work.id, "workerId": worker, "turkSubmitTo": standin.url + "/"}
    return work, visit(frame(hit, **parameters | overrides), {})


def hand_in(page):
    fields = {field["name"]: field["value"] for field in page.html.select("input")}
    httpx.post(page.html.form["action"], data=fields, trust_env=False).raise_for_status()


def sync(study):
    registry.request_sync(study)
    job = Job.objects.get(study=study)
    assert job.error == ""
    return job


def test_each_document_becomes_one_hit_with_systems_times_workers_assignments(standin):
    study = launch(standin, documents=3, systems=4, workers=5, name="alphasum or betasum")
    with client.connect(standin.url) as mturk:
        hits = mturk.list_hits()["HITs"]
    assert [(hit["MaxAssignments"], hit["Reward"]) for hit in hits] == [(20, "0.50")] * 3
    assert {hit["HITId"] for hit in hits} == set(Hit.objects.values_list("hit_id", flat=True))
    assert f"<ExternalURL>{BASE}/w/mturk/{study.public_key}/</ExternalURL>" in hits[0]["Question"]
    assert "alphasum" not in str(hits)


def test_a_lost_reply_or_a_second_launch_publishes_nothing_twice(standin):
    standin.faults.planned.append(("CreateHITWithHITType", "lost"))
    study = launch(standin)
    registry.launch(study, "mturk", {"endpoint": standin.url}, BASE)
    assert set(standin.market.hits) == set(Hit.objects.values_list("hit_id", flat=True))
    assert len(standin.market.hits) == 2


@pytest.mark.parametrize("hours", [1, 48])
def test_a_hit_whose_id_was_never_recorded_is_found_again_even_after_its_token_expired(standin, hours):
    study = launch(standin, documents=1)
    Hit.objects.update(hit_id="")
    LedgerEntry.objects.update(state="sent", external_id="", created_at=timezone.now() - timedelta(hours=hours))
    standin.market.clock_offset = hours * 3600
    sync(study)
    assert list(standin.market.hits) == [Hit.objects.get().hit_id]


def test_the_preview_shows_no_study_text_and_takes_no_task(standin):
    launch(standin)
    url = frame(first_hit(standin), assignmentId="ASSIGNMENT_ID_NOT_AVAILABLE", workerId="ANN")
    for page in (visit(url), visit(url, RIGHT)):
        assert "Accept the HIT" in page.text
        assert "mill" not in page.text
        assert not page.html.form
    assert not Assignment.objects.exists()


def test_returning_a_hit_and_accepting_it_again_gives_the_same_summary(standin):
    study, hit = launch(standin), first_hit(standin)
    work, first = accept(standin, hit, "ANN")
    assert Slot.objects.exclude(held_until=None).get().held_until.timestamp() > work.deadline
    standin.market.give_back(work.id)
    lapse(Assignment.objects.get())
    accept(standin, hit, "BOB")
    work, second = accept(standin, hit, "ANN")
    assert second.summary == first.summary
    hand_in(visit(second.url, RIGHT))
    sync(study)
    assert work.status == "Approved"


@pytest.mark.parametrize(
    "overrides",
    [
        {"turkSubmitTo": "https://www.mturk.com.example.org"},
        {"turkSubmitTo": "javascript:alert(1)"},
        {"hitId": "3NOTOURS"},
        {"hitId": ""},
        {"workerId": ""},
    ],
)
def test_an_address_that_mturk_would_not_send_gets_no_task(standin, overrides):
    launch(standin)
    _, page = accept(standin, first_hit(standin), "ANN", **overrides)
    assert (page.status_code, Assignment.objects.count()) == (400, 0)


def test_someone_who_read_the_document_in_another_study_is_asked_to_return_the_hit(standin):
    launch(standin, "first", documents=1)
    launch(standin, "second", documents=1)
    earlier, later = standin.market.hits.values()
    assert accept(standin, earlier, "ANN")[1].summary
    assert "Please return this HIT" in accept(standin, later, "ANN")[1].text


def test_finished_work_is_paid_once_whatever_is_repeated(standin):
    study, hit = launch(standin, documents=1), first_hit(standin)
    for worker in ("ANN", "BOB"):
        hand_in(visit(accept(standin, hit, worker)[1].url, RIGHT))
    standin.faults.planned.append(("ApproveAssignment", "lost"))
    registry.request_sync(study)
    sync(study)
    sync(study)
    assert standin.market.balance == Decimal("9999.00")
    assert registry.of(study).status(study)[1] == "2 assignments submitted, 2 approved."


def test_syncing_reads_every_page_of_assignments(standin):
    study, hit = launch(standin, documents=1, systems=2, workers=55), first_hit(standin)
    for number in range(105):
        standin.market.submit({"assignmentId": standin.market.accept(hit, f"W{number}").id, "other": "x"})
    sync(study)
    assert Submission.objects.count() == 105


def test_a_submission_without_answers_here_is_reported_and_not_approved(standin):
    study, hit = launch(standin), first_hit(standin)
    receipt = visit(accept(standin, hit, "ANN")[1].url, RIGHT).html.select_one("[name=receipt]")["value"]
    work, _ = accept(standin, hit, "BOB")
    standin.market.submit({"assignmentId": work.id, "receipt": receipt})
    sync(study)
    assert work.status == "Submitted"
    assert work.id in registry.of(study).status(study)[-1]


def test_hits_are_listed_only_while_the_study_is_open(standin):
    study, hit = launch(standin), first_hit(standin)
    for action, listed in [("pause", False), ("resume", True), ("close", False)]:
        lifecycle.move(study, action)
        assert standin.market.can_accept(hit, "ANN") == listed


def test_syncing_repeats_by_itself_until_a_closed_study_has_paid_everyone(standin):
    study = launch(standin)
    work, task = accept(standin, first_hit(standin), "ANN")
    lifecycle.move(study, "close")
    hand_in(visit(task.url, RIGHT))
    assert Job.objects.filter(due_at__gt=timezone.now()).update(due_at=timezone.now()) == 1
    jobs.requeue_due()
    assert (work.status, Job.objects.get().due_at) == ("Approved", None)


@pytest.mark.parametrize("options", [{}, {"endpoint": "https://mturk-requester-sandbox.us-east-1.amazonaws.com"}])
def test_a_launch_aimed_at_aws_names_the_closure_before_making_any_client(monkeypatch, options):
    monkeypatch.setattr(client, "connect", lambda endpoint: pytest.fail("a client was made"))
    with pytest.raises(QaevalError, match="closes on 30 September 2026"):
        registry.launch(draft(), "mturk", options, "https://study.example.org")
    assert Study.objects.get().is_draft


def test_an_endpoint_that_refuses_us_leaves_the_study_a_draft(standin, monkeypatch):
    monkeypatch.delitem(api._OPERATIONS, "GetAccountBalance")
    with pytest.raises(QaevalError, match=f"MTurk at {standin.url}"):
        launch(standin)
    assert Study.objects.get().is_draft


def test_a_launch_that_the_balance_cannot_cover_is_refused(standin):
    standin.market.balance = Decimal("4.00")
    with pytest.raises(QaevalError, match=r"costs \$4\.80, and the account has \$4\.00"):
        launch(standin)
    assert (Study.objects.get().is_draft, standin.market.hits) == (True, {})


def test_qualifications_are_set_and_earlier_workers_are_kept_out_without_an_email(standin):
    launch(standin, "first", documents=1)
    accept(standin, first_hit(standin), "ANN")
    standin.market.lag = 1000
    standin.faults.planned.append(("CreateQualificationType", "lost"))
    options = {"exclude_earlier": True, "countries": "us, GB", "min_approval": 95, "min_hits": 100}
    study = launch(standin, "second", options, documents=1)
    assert len(standin.market.hits) == 1, "nothing is published until the search finds the qualification"
    standin.market.lag = 0
    sync(study)
    hit = list(standin.market.hits.values())[1]
    country, rate, hits, _ = hit.properties["QualificationRequirements"]
    assert country["LocaleValues"] == [{"Country": "US"}, {"Country": "GB"}]
    assert (rate["IntegerValues"], hits["IntegerValues"]) == ([95], [100])
    assert [standin.market.can_accept(hit, worker) for worker in ("ANN", "BOB")] == [False, True]
    assert (len(standin.market.qualifications), standin.market.emailed) == (1, [])


def test_a_hit_that_cannot_be_extended_to_ten_gets_a_twin_in_which_nobody_is_paid_again(standin):
    study, hit = launch(standin, documents=1, systems=3, workers=3), first_hit(standin)
    hand_in(visit(accept(standin, hit, "ANN")[1].url, RIGHT))
    counting.exclude(study, study.assignments.all(), "A colleague.", "", beyond_lookup=True)
    _, twin = standin.market.hits.values()
    assert (hit.properties["MaxAssignments"], twin.properties["MaxAssignments"]) == (9, 1)
    assert "Please return this HIT" in accept(standin, twin, "ANN")[1].text


def test_an_assignment_id_that_passes_to_a_second_worker_pays_and_counts_only_that_worker(standin):
    study, hit = launch(standin, documents=1), first_hit(standin)
    returned, task = accept(standin, hit, "ANN")
    visit(task.url, RIGHT)
    standin.market.give_back(returned.id)
    work, task = accept(standin, hit, "BOB")
    assert work.id == returned.id
    hand_in(visit(task.url, RIGHT))
    Assignment.objects.update(submitted_at=timezone.now() - timedelta(hours=1))
    sync(study)
    assert dict(Assignment.objects.values_list("worker__name", "counted")) == {"ANN": False, "BOB": True}
    assert (work.rewards, Submission.objects.get().assignment.worker.name) == (1, "BOB")


def test_an_approval_that_comes_too_early_is_tried_again(standin):
    study, standin.market.lag = launch(standin), 1000
    work, task = accept(standin, first_hit(standin), "ANN")
    hand_in(visit(task.url, RIGHT))
    registry.request_sync(study)
    assert "will be tried or looked up again" in Job.objects.get().error
    standin.market.lag = 0
    sync(study)
    assert work.rewards == 1


def test_a_bonus_whose_token_has_expired_goes_to_a_person(standin, settings):
    study = launch(standin)
    work, task = accept(standin, first_hit(standin), "ANN")
    hand_in(visit(task.url, RIGHT))
    sync(study)
    standin.faults.planned += [("SendBonus", "error")] * 4
    payments.bonus(study, {Submission.objects.get(): Decimal(1)}, "Thanks.", "once", "")
    LedgerEntry.objects.update(created_at=timezone.now() - timedelta(days=2))
    settings.QAEVAL_RECONCILE_SECONDS = 0
    sync(study)
    assert (LedgerEntry.objects.get(kind="bonus").state, work.bonuses) == ("unclear", [])


def test_hits_are_deleted_once_everything_is_decided(standin):
    study = launch(standin)
    with pytest.raises(QaevalError, match="Close the study"):
        hits.delete(study, "")
    lifecycle.move(study, "close")
    standin.faults.planned.append(("DeleteHIT", "lost"))
    hits.delete(study, "")
    assert (standin.market.hits, sync(study).due_at) == ({}, None)
    assert "2 deleted" in registry.of(study).status(study)[0]
