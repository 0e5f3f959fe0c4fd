"""Unpatched boto3 against the local stand-in."""

from datetime import timedelta
from decimal import Decimal
from urllib.parse import urlencode

import httpx
import pytest
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.models import Assignment, Hit, HitSubmission, Job, Slot, Study
from qaeval.recruiters import registry
from qaeval.recruiters.mturk import client
from qaeval.recruiters.mturk.standin import api
from qaeval.studies import jobs, lifecycle
from tests.support.factories import draft, lapse
from tests.support.pages import RIGHT, visit

pytestmark = pytest.mark.django_db(transaction=True)
BASE = "http://127.0.0.1"


def launch(standin, slug="study", **design):
    study = draft(slug, **design)
    registry.launch(study, "mturk", {"endpoint": standin.url, "reward": "0.50"}, BASE)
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
    standin.lose_reply_to.append("CreateHITWithHITType")
    study = launch(standin)
    registry.launch(study, "mturk", {"endpoint": standin.url}, BASE)
    assert set(standin.market.hits) == set(Hit.objects.values_list("hit_id", flat=True))
    assert len(standin.market.hits) == 2


@pytest.mark.parametrize("hours", [1, 48])
def test_a_hit_whose_id_was_never_recorded_is_found_again_even_after_its_token_expired(standin, hours):
    study = launch(standin, documents=1)
    Hit.objects.update(hit_id="", requested_at=timezone.now() - timedelta(hours=hours))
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
    standin.lose_reply_to.append("ApproveAssignment")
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
    assert HitSubmission.objects.count() == 105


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
