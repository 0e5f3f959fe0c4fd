"""What is Prolific's own, against the local stand-in."""

from decimal import Decimal

import pytest

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Upload
from qaeval.models import Assignment, LedgerEntry, Study, Submission, Worker
from qaeval.recruiters import address, registry
from qaeval.recruiters.prolific import client, export
from qaeval.recruiters.prolific.standin.marketplace import Listing
from qaeval.studies.pay import ledger, payments
from qaeval.studies.review import people
from tests.support.crowds import BASE
from tests.support.factories import draft, launched

pytestmark = pytest.mark.django_db(transaction=True)


def launch(crowd, slug="study", options=None, **design):
    study = draft(slug, **design)
    registry.launch(study, "prolific", {"endpoint": crowd.standin.endpoint, "reward": "1.50", **(options or {})}, BASE)
    return study


def test_the_places_follow_from_the_design_and_each_bundle_has_different_documents(crowd):
    options = {"bundle": 4, "countries": "united states, Ireland", "languages": "English", "min_approval": 95}
    study = launch(crowd, options=options, documents=6, systems=3, workers=2)
    [listing] = crowd.listings()
    assert (listing.status, listing.properties["reward"], crowd.places()) == ("ACTIVE", 150, 9)
    assert [f.get("selected_values") or f["selected_range"] for f in listing.properties["filters"]] == [
        ["1", "2"],
        ["19"],
        {"lower": 95, "upper": 100},
    ]
    assert all(crowd.work(number) for number in range(9))
    assert not study.slots.filter(filled=False).exists()
    assert {worker.assignments.values("document").distinct().count() for worker in Worker.objects.all()} == {4}


def test_a_quote_has_fees_and_warns_under_the_minimum_and_changes_nothing(crowd):
    choices = {"endpoint": crowd.standin.endpoint, "reward": "0.90", "minutes": 10}
    quote = registry.plan(draft(), "prolific", choices, BASE).quote
    assert quote.figures == {
        "Cost, with fees": "£4.80",
        "Budget": "£7.20",
        "Estimated time": "10.0 min",
        "Hourly rate": "£5.40",
    }
    assert "under Prolific's minimum of £6.00. A reward of £1.50" in quote.warning
    with pytest.raises(QaevalError, match="The cost has changed"):
        registry.launch(draft(), "prolific", choices, BASE, agreed_cost="4.00")
    with pytest.raises(QaevalError, match='has no "Atlantis"'):
        registry.launch(draft(), "prolific", choices | {"countries": "Atlantis"}, BASE)
    assert (Study.objects.get().is_draft, crowd.listings()) == (True, [])


def test_the_people_of_earlier_studies_and_blocked_ones_are_on_the_blocklist(crowd):
    first = launch(crowd, "first")
    crowd.work(1), crowd.work(2)
    people.set_blocked(first, Worker.objects.filter(name=crowd.name(2)), True, "")
    for slug, earlier, allowed in [("second", False, [True, False, True]), ("third", True, [False, False, True])]:
        launch(crowd, slug, {"exclude_earlier": earlier})
        assert [crowd.market.can_start(crowd.listings()[-1], crowd.name(n)) for n in (1, 2, 3)] == allowed


def test_the_token_goes_only_to_the_address_in_the_environment(crowd, settings, monkeypatch):
    with pytest.raises(QaevalError, match="Set PROLIFIC_API_TOKEN"):
        client.token_for(settings.QAEVAL_PROLIFIC_URL)
    monkeypatch.setenv("PROLIFIC_API_TOKEN", "dummy-token")
    with pytest.raises(QaevalError, match="goes only to QAEVAL_PROLIFIC_URL"):
        client.token_for("https://other.example/api/v1/")
    launch(crowd, "first")
    assert crowd.standin.tokens_seen == {"stand-in"}
    settings.QAEVAL_PROLIFIC_URL = crowd.standin.endpoint
    study = launch(crowd, "second", {"endpoint": ""})
    assert crowd.standin.tokens_seen == {"stand-in", "dummy-token"}
    assert "dummy-token" not in str(study.recruiter_options)


def test_the_public_address_must_be_https_and_reach_this_server(live_server, prolific, settings):
    with pytest.raises(QaevalError, match="Set QAEVAL_PUBLIC_URL"):
        registry.launch(draft(), "prolific", {"by_hand": True}, BASE)
    address.require_reachable(live_server.url)
    with pytest.raises(QaevalError, match="but not as this installation"):
        address.require_reachable(prolific.url)
    with pytest.raises(QaevalError, match="can't be reached"):
        registry.launch(draft(), "prolific", {"by_hand": True}, prolific.url.replace("http:", "https:"))
    assert Study.objects.get().is_draft


def test_forged_ids_and_another_persons_session_get_no_task(crowd):
    launch(crowd, "other")
    elsewhere = crowd.market.start(crowd.listings()[0], crowd.name(1))
    launch(crowd)
    work = crowd.market.start(crowd.listings()[1], crowd.name(1))
    url = crowd.market.address(work)
    forged = [
        url.replace(crowd.name(1), crowd.name(2)),
        url.replace(work.id, "f" * 24),
        url.replace(work.id, elsewhere.id),
        url.replace(work.id, "../studies"),
        url.partition("?")[0],
    ]
    assert [crowd.browse(address, {}).status for address in forged] == [403] * 5
    assert (Worker.objects.count(), Assignment.objects.count()) == (0, 0)
    assert crowd.browse(url, {}).is_task
    assert crowd.browse(forged[0], {}).status == 403


def test_an_arrival_is_asked_to_wait_while_prolific_is_down(crowd):
    launch(crowd)
    url = crowd.market.address(crowd.market.start(crowd.listings()[0], crowd.name(1)))
    crowd.standin.faults.planned += [("get_submission", "throttle")] * 4
    assert [crowd.browse(url).status for _ in range(2)] == [503, 200]


def test_one_person_in_two_studies_gets_each_studys_own_code(crowd):
    studies = [launch(crowd, slug, exclude_earlier_readers=False) for slug in ("first", "second")]
    started = [crowd.start(1, listing) for listing in crowd.listings()]
    started = [(work, crowd.answer(page)) for work, page in started]
    codes = [crowd.finish(work, page).code for work, page in reversed(started)]
    assert codes == [study.recruiter_options["code"] for study in reversed(studies)]
    assert len(set(codes)) == 2
    assert crowd.browse(crowd.market.address(started[0][0])).url.endswith(codes[1])


def test_someone_who_finds_no_work_is_told_and_a_short_bundle_is_paid_in_full(crowd):
    launch(crowd, "earlier", documents=1)
    crowd.work(1)
    study = launch(crowd, documents=2, systems=1, workers=2)
    short = crowd.work(1)
    crowd.work(2)
    registry.request_sync(study)
    assert (short.rewards, study.assignments.filter(worker__name=crowd.name(1)).count(), crowd.places()) == (
        1,
        1,
        4 + 3,
    )

    crowd.listings()[1].properties["total_available_places"] += 1
    crowd.start(3)
    late, page = crowd.start(4)
    assert page.html.h1.text == "There is no task for you"
    crowd.market.complete(late, page.html.select_one("#back")["href"].partition("cc=")[2])
    registry.request_sync(study)
    assert (late.rewards, bool(late.return_requested), crowd.listings()[1].status) == (0, True, "PAUSED")


def test_a_finished_bundle_is_paid_whatever_its_code_and_timed_out_work_by_bonus(crowd):
    study = launch(crowd)
    work, page = crowd.start(1)
    crowd.answer(crowd.answer(page))
    crowd.market.complete(work, "")
    slow, page = crowd.start(2)
    crowd.answer(page)
    crowd.market.clock_offset = 24 * 3600
    registry.request_sync(study)
    assert (work.code, work.rewards, slow.status) == ("NOCODE", 1, "TIMED-OUT")
    assert not study.slots.exclude(held_until=None).exists()
    assert [payments.pay_unpaid_work(study, study.submissions.all(), "") for _ in range(2)] == [1, 0]
    assert crowd.bonuses(slow) == [Decimal("0.75")]


def test_a_second_submission_by_one_participant_is_not_paid_for_the_same_work(crowd):
    study, first = launch(crowd), crowd.work(1)
    registry.request_sync(study)
    second = crowd.market.start(first.study, "somebody")
    second.participant = first.participant
    assert crowd.browse(crowd.market.address(second), {}).html.select_one("#back")
    crowd.market.complete(second, first.code)
    registry.request_sync(study)
    assert (first.rewards, second.rewards) == (1, 0)


def test_syncing_reads_every_page(crowd):
    study = launch(crowd, documents=1, systems=1, workers=45)
    for number in range(41):
        crowd.market.start(crowd.listings()[0], crowd.name(number))
    registry.request_sync(study)
    assert Submission.objects.count() == 41


def test_rejection_keeps_to_prolifics_policy_and_a_return_can_be_requested(crowd):
    study = launch(crowd, options={"minutes": 5, "review_by_hand": True}, attention_checks=2)
    work, page = crowd.start(1)
    careless = {"answer-1": "a", "answer-2": "b", "check-1": "no"}
    once, twice = crowd.finish(work, crowd.answer(page, careless)), crowd.work(2, careless)
    registry.request_sync(study)
    first, second = Submission.objects.all()
    for message, category, cause in [
        ("Too short.", "OTHER", "100 characters"),
        ("x" * 100, "FAILED_CHECK", "only after 2 failed attention checks"),
        ("x" * 100, "NO_DATA", "did finish some tasks"),
    ]:
        with pytest.raises(QaevalError, match=cause):
            registry.reject(study, [first], message, category, "")
    registry.reject(study, [second], "x" * 100, "FAILED_CHECK", "")
    payments.request_return(study, [first], "You missed a check.", "")
    assert (once.status, bool(once.return_requested), twice.status) == ("AWAITING REVIEW", True, "REJECTED")


def test_a_bonus_with_an_unknown_outcome_is_never_retried_but_put_before_a_person(crowd, settings):
    study, work = launch(crowd, options={"budget": "50"}), crowd.work(1)
    crowd.standin.faults.planned.append(("pay_bonus", "error"))
    payments.bonus(study, {Submission.objects.get(): Decimal("1.50")}, "Thanks.", "x", "")
    registry.request_sync(study)
    assert LedgerEntry.objects.get(kind="bonus").state == "sent"
    settings.QAEVAL_RECONCILE_SECONDS = 0
    registry.request_sync(study), registry.request_sync(study)
    entry = LedgerEntry.objects.get(kind="bonus")
    assert (entry.state, work.bonuses) == ("unclear", [])

    crowd.market.bonus_delay = 600
    ledger.decide(study, entry, "again", "")
    with pytest.raises(QaevalError, match="moved on"):
        ledger.decide(study, entry, "again", "")
    registry.request_sync(study)
    crowd.market.clock_offset = 601
    registry.request_sync(study)
    entry.refresh_from_db()
    assert (entry.state, entry.fee, work.bonuses[0][1], len(work.bonuses)) == ("done", Decimal("0.50"), 150, 1)


def exported(*rows):
    lines = [
        f"{work.id},{work.participant},{status},2026-12-01T10:00:00Z,2026-12-01T10:06:00Z,34" for work, status in rows
    ]
    return Upload(
        "export.csv", "\n".join(["Submission id,Participant id,Status,Started at,Completed at,Age", *lines]).encode()
    )


def test_without_the_api_the_address_and_code_are_shown_and_the_export_is_read_back(crowd):
    study = launch(crowd, options={"by_hand": True})
    recruiter = registry.of(study)
    assert study.recruiter_options["code"] in " ".join(recruiter.status(study))
    assert (crowd.listings(), crowd.standin.tokens_seen) == ([], set())
    pasted = {"external_study_url": recruiter.worker_url(study, BASE), "total_available_places": 4}
    crowd.market.studies["s"] = Listing("s", pasted | {"maximum_allowed_time": 60}, "ACTIVE")
    kept, returned = crowd.work(1), crowd.work(2)
    assert kept.code == study.recruiter_options["code"]
    assert crowd.browse(crowd.market.address(kept).replace(crowd.name(1), crowd.name(9)), {}).status == 403

    assert "lacks 1 submission" in export.load(study, exported((kept, "AWAITING REVIEW")), "")[1]
    assert LedgerEntry.objects.get(kind="approve").state == "planned"
    export.load(study, exported((kept, "APPROVED"), (returned, "RETURNED")), "")
    export.load(study, exported((kept, "AWAITING REVIEW")), "")
    assert LedgerEntry.objects.get(kind="approve").state == "done"
    assert [(s.status, s.seconds) for s in Submission.objects.all()] == [("approved", 360), ("returned", 360)]
    assert set(study.assignments.filter(counted=True).values_list("worker__name", flat=True)) == {crowd.name(1)}


def test_real_export_headers_are_read_and_another_studys_export_is_refused(crowd, cnndm):
    study, folder = launch(crowd, options={"by_hand": True}), cnndm.parent / "marketplace-exports"
    with pytest.raises(QaevalError, match="another study's export"):
        export.load(study, folder / "prolific-demographics-1.csv", "")
    with pytest.raises(QaevalError, match="takes no export"):
        export.load(launched("link"), folder / "prolific-demographics-1.csv", "")
    study.recruiter_options["code"] = "CPLACEHO"
    study.save()
    for number in (1, 2):
        export.load(study, folder / f"prolific-demographics-{number}.csv", "")
    assert {"approved", "returned"} <= set(study.submissions.values_list("status", flat=True))
