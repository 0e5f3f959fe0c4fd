"""The Prolific stand-in against Prolific's own documents, with no part of qaeval's client."""

import csv
import io
from decimal import Decimal

import httpx
import pytest

from qaeval.recruiters.prolific.standin import StandIn
from qaeval.recruiters.prolific.standin.marketplace import AWAITING, Refusal
from tests.support.listings import DRAFT

DAY = 24 * 60 * 60
REJECTION = {"action": "REJECT", "message": "x" * 100, "rejection_category": "NO_DATA"}


class Account:
    def __init__(self, standin, http):
        self.market, self.http = standin.market, http

    def get(self, path, **query):
        return self.http.get(path, params=query).raise_for_status().json()

    def post(self, path, **body):
        return self.http.post(path, json=body or None)

    def draft(self, **changes):
        return self.market.studies[self.post("studies/", **DRAFT | changes).raise_for_status().json()["id"]]

    def published(self, **changes):
        self.move(study := self.draft(**changes), "PUBLISH").raise_for_status()
        return study

    def move(self, study, action):
        return self.post(f"studies/{study.id}/transition/", action=action)

    def change(self, study, **changes):
        return self.http.patch(f"studies/{study.id}/", json=changes)

    def review(self, work, action="APPROVE", **more):
        return self.post(f"submissions/{work.id}/transition/", action=action, **more)

    def status(self, study):
        return self.get(f"studies/{study.id}/")["status"]

    def statuses(self, study):
        return [work["status"] for work in self.get("submissions/", study=study.id)["results"]]

    def available(self):
        return self.get(f"workspaces/{self.market.workspace}/balance/")["available_balance"]

    def started(self, study):
        return self.market.start(study, f"{len(study.work):024x}")

    def finished(self, study, code="DONE"):
        self.market.complete(work := self.started(study), code)
        return work


def account_on(standin):
    headers = {"Authorization": "Token any"}
    with httpx.Client(base_url=standin.endpoint, headers=headers, trust_env=False, verify=False) as http:
        yield Account(standin, http)


@pytest.fixture
def account(prolific):
    yield from account_on(prolific)


@pytest.fixture
def careless():
    """For requests that are meant to break the contract."""
    with StandIn() as standin:
        yield from account_on(standin)


def study_that_is(account, status):
    account.market.publishing_delay = DAY * (status == "PUBLISHING")
    study = account.draft() if status == "UNPUBLISHED" else account.published()
    if status == AWAITING:
        account.finished(study)
    if action := {"PAUSED": "PAUSE", AWAITING: "STOP", "COMPLETED": "STOP"}.get(status):
        account.move(study, action)
    assert account.status(study) == status
    return study


@pytest.mark.parametrize(
    ("status", "legal"),
    [
        ("UNPUBLISHED", {"PUBLISH": "ACTIVE"}),
        ("PUBLISHING", {}),
        ("ACTIVE", {"PAUSE": "PAUSED", "STOP": "COMPLETED"}),
        ("PAUSED", {"START": "ACTIVE", "STOP": "COMPLETED"}),
        (AWAITING, {}),
        ("COMPLETED", {}),
    ],
)
def test_only_the_documented_transitions_are_taken(account, status, legal):
    for action in ("PUBLISH", "PAUSE", "START", "STOP"):
        reply = account.move(study := study_that_is(account, status), action)
        expected = (200, legal[action]) if action in legal else (400, status)
        assert (reply.status_code, account.status(study)) == expected, action


def test_nobody_starts_until_publishing_is_over(account):
    study = study_that_is(account, "PUBLISHING")
    assert not account.market.can_start(study, "ann")
    account.market.clock_offset += DAY
    assert (account.status(study), account.market.can_start(study, "ann")) == ("ACTIVE", True)


def test_work_is_not_approved_while_it_is_active_or_processing(account):
    account.market.processing_delay = 60
    work = account.started(study := account.published())
    assert account.review(work).status_code == 400
    account.market.complete(work, "DONE")
    assert (account.statuses(study), account.review(work).status_code) == (["PROCESSING"], 400)
    account.market.clock_offset += 60
    assert account.statuses(study) == [AWAITING]
    assert account.review(work).json()["status"] == "APPROVED"


def test_a_pause_keeps_newcomers_out_and_lets_the_others_finish(account):
    work = account.started(study := account.published())
    account.move(study, "PAUSE")
    account.market.complete(work, "DONE")
    assert (account.statuses(study), account.market.can_start(study, "ann")) == ([AWAITING], False)


def test_a_study_stopped_with_unreviewed_work_completes_once_that_is_decided(account):
    study = study_that_is(account, AWAITING)
    account.review(study.work[0], **REJECTION)
    assert account.status(study) == "COMPLETED"


def test_a_full_study_moves_on_by_itself_and_more_places_reopen_it(account):
    study = account.published(total_available_places=1)
    work = account.started(study)
    assert (account.status(study), account.market.can_start(study, "ann")) == ("ACTIVE", False)
    account.market.complete(work, "DONE")
    assert account.status(study) == AWAITING
    account.review(work)
    assert account.status(study) == "COMPLETED"
    assert account.change(study, total_available_places=2).json()["status"] == "ACTIVE"


@pytest.mark.parametrize("losing", ["give_back", "reject"])
def test_a_lost_place_is_refilled_while_active_but_pauses_a_full_study(account, losing):
    lose, study = getattr(account.market, losing), account.published()
    lose(account.finished(study))
    assert (account.status(study), study.open_places) == ("ACTIVE", 2)
    account.finished(study)
    lose(account.finished(study))
    assert account.status(study) == "PAUSED"
    account.move(study, "START")
    assert account.market.can_start(study, "ann")


def test_a_draft_can_be_changed_or_deleted_and_a_published_study_only_grows(account):
    draft, study = account.draft(), account.published()
    assert account.change(draft, reward=120).json()["reward"] == 120
    assert account.http.delete(f"studies/{draft.id}/").status_code == 200
    assert account.http.get(f"studies/{draft.id}/").status_code == 404
    assert account.http.delete(f"studies/{study.id}/").status_code == 400
    changes = [{"reward": 120}, {"total_available_places": 1}, {"total_available_places": 3}, {"internal_name": "x"}]
    assert [account.change(study, **change).status_code for change in changes] == [400, 400, 200, 200]
    assert (study.reward, study.places) == (100, 3)


def test_someone_who_timed_out_can_complete_unless_they_were_replaced(account):
    study = account.published(maximum_allowed_time=20)
    first, second = account.started(study), account.started(study)
    account.market.clock_offset += 21 * 60
    assert account.statuses(study) == ["TIMED-OUT"] * 2
    account.started(study)
    account.market.complete(first, "DONE")
    with pytest.raises(Refusal, match="someone else has its place"):
        account.market.complete(second, "DONE")
    assert account.statuses(study) == [AWAITING, "TIMED-OUT", "ACTIVE"]


@pytest.mark.parametrize("ending", ["give_back", "time_out"])
def test_returned_and_timed_out_work_can_be_approved_once_but_not_rejected(account, ending):
    getattr(account.market, ending)(work := account.started(account.published()))
    assert account.review(work, **REJECTION).status_code == 400
    assert [account.review(work).status_code for _ in range(2)] == [200, 200]
    assert (work.rewards, account.market.received(work)) == (1, 100)


def test_a_rejection_needs_100_characters_and_is_final(account):
    work = account.finished(account.published())
    assert account.review(work, **REJECTION | {"message": "x" * 99}).status_code == 400
    assert account.review(work, **REJECTION).json()["status"] == "REJECTED"
    assert (account.review(work).status_code, account.market.received(work)) == (400, 0)


def test_asking_for_a_return_only_asks(account):
    work = account.finished(account.published())
    reply = account.post(f"submissions/{work.id}/request-return/", request_return_reasons=["No answers."]).json()
    assert reply["status"] == AWAITING
    assert account.get(f"submissions/{work.id}/")["return_requested"] == reply["return_requested"] is not None


def test_a_code_brings_its_actions_and_any_other_is_taken_too(account):
    actions = {"AUTO": {"action": "AUTOMATICALLY_APPROVE"}, "BACK": {"action": "REQUEST_RETURN", "return_reason": "x"}}
    codes = [{"code": code, "code_type": "OTHER", "actions": [action]} for code, action in actions.items()]
    study = account.published(completion_codes=codes, total_available_places=3)
    for code in ("AUTO", "BACK", ""):
        account.finished(study, code)
    assert [
        (work["study_code"], work["status"], bool(work["return_requested"]))
        for work in account.get("submissions/", study=study.id)["results"]
    ] == [("AUTO", "APPROVED", False), ("BACK", AWAITING, True), ("NOCODE", AWAITING, False)]


def test_unreviewed_work_is_approved_after_21_days(account):
    work = account.finished(account.published())
    account.market.clock_offset += 21 * DAY - 60
    assert account.market.received(work) == 0
    account.market.clock_offset += 60
    assert account.market.received(work) == 100


@pytest.mark.parametrize(("currency", "least"), [("GBP", 60), ("USD", 80)])
def test_pay_under_the_hourly_minimum_is_refused(account, currency, least):
    account.market.currency = currency
    reply = account.post("studies/", **DRAFT | {"estimated_completion_time": 6, "reward": least - 1})
    assert (reply.status_code, list(reply.json()["error"]["detail"]), account.market.studies) == (400, ["reward"], {})
    draft = account.draft(estimated_completion_time=6, reward=least)
    assert account.change(draft, estimated_completion_time=7).status_code == 400


@pytest.mark.parametrize(("vat", "total"), [("0", 1067), ("0.2", 1120)])
def test_the_fee_is_a_third_of_the_total_and_bears_vat(account, vat, total):
    account.market.vat_rate = Decimal(vat)
    assert account.post("study-cost-calculator/", reward=100, total_available_places=8).json() == {"total_cost": total}


def test_places_need_funds_and_a_stop_refunds_the_unused_ones(account):
    account.market.balance = 266
    study = account.draft()
    assert (account.move(study, "PUBLISH").status_code, account.status(study)) == (400, "UNPUBLISHED")
    account.market.balance = 300
    account.move(study, "PUBLISH")
    assert (account.available(), account.change(study, total_available_places=3).status_code) == (33, 400)
    account.review(account.finished(study))
    account.move(study, "STOP")
    assert (account.available(), account.market.spent(study), study.places) == (167, 133, 2)


def test_a_project_leads_to_its_workspace_and_currency(account):
    account.market.currency = "USD"
    study = account.draft()
    (workspace,) = account.get("workspaces/")["results"]
    (project,) = account.get(f"workspaces/{workspace['id']}/projects/")["results"]
    assert account.get(f"studies/{study.id}/")["project"] == project["id"]
    assert account.get(f"projects/{project['id']}/")["workspace"] == workspace["id"]
    assert account.get(f"workspaces/{workspace['id']}/balance/")["currency_code"] == "USD"
    assert [listed["id"] for listed in account.get(f"projects/{project['id']}/studies/")["results"]] == [study.id]


def test_a_raised_reward_reaches_those_already_approved(account):
    study = account.published(total_available_places=3)
    whole, part, later = (account.finished(study) for _ in range(3))
    account.review(whole)
    account.market.partly_approve(part, 50)
    account.market.raise_reward(study, 150)
    account.review(later)
    assert account.get(f"studies/{study.id}/")["reward"] == 150
    assert account.statuses(study) == ["APPROVED", "PARTIALLY APPROVED", "APPROVED"]
    assert [account.market.received(work) for work in study.work] == [150, 75, 150]


def test_a_bonus_is_given_in_pounds_shows_late_and_is_paid_again_by_a_repeat(account):
    account.market.bonus_delay = 60
    work = account.finished(study := account.published())
    batch = account.post(
        "submissions/bonus-payments/", study_id=study.id, csv_bonuses=f"{work.participant},1.50"
    ).json()
    assert (batch["total_amount"], account.market.received(work)) == (200, 0)
    assert [account.post(f"bulk-bonus-payments/{batch['id']}/pay/").status_code for _ in range(2)] == [202, 202]
    assert account.get(f"submissions/{work.id}/")["bonus_payments"] == []
    account.market.clock_offset += 60
    assert account.get(f"submissions/{work.id}/")["bonus_payments"] == [150, 150]


def test_a_studys_cost_is_what_left_the_balance(account):
    account.market.vat_rate, before = Decimal("0.2"), account.available()
    study = account.published()
    for _ in range(2):
        account.review(work := account.finished(study))
    account.market.pay_bonus(work, 50)
    cost = account.get(f"studies/{study.id}/cost/")
    assert {kind: [part["amount"] for part in parts.values()] for kind, parts in cost.items()} == {
        "rewards": [200, 67, 13],
        "bonuses": [50, 17, 3],
    }
    assert account.market.spent(study) == before - account.available() == 350


def test_a_message_reaches_only_someone_who_took_part(account):
    who = account.finished(study := account.published()).participant
    sent = [account.post("messages/", recipient_id=to, body="Thanks.", study_id=study.id) for to in (who, "f" * 24)]
    assert [reply.status_code for reply in sent] == [204, 400]
    (message,) = account.get("messages/", user_id=who)["results"]
    assert message["body"] == "Thanks."
    assert account.get("messages/", created_after="2000-01-01T00:00:00Z")["results"] == [message]
    assert account.get("messages/", created_after=message["sent_at"])["results"] == []


def test_content_warnings_and_the_listed_filters_are_taken(account):
    assert "approval_rate" in [each["filter_id"] for each in account.get("filters/")["results"]]
    filters = [
        {"filter_id": "approval_rate", "selected_range": {"lower": 95, "upper": 100}},
        {"filter_id": "custom_blocklist", "selected_values": ["ann"]},
    ]
    study = account.published(content_warnings=["sensitive"], content_warning_details="War.", filters=filters)
    assert account.get(f"studies/{study.id}/")["content_warnings"] == ["sensitive"]
    assert [account.market.can_start(study, who) for who in ("ann", "bob")] == [False, True]


def test_submissions_come_in_pages_and_past_the_end_is_a_404(account):
    study = account.published(total_available_places=21)
    for _ in range(21):
        account.started(study)
    pages = [account.get("submissions/", study=study.id, page=number) for number in (1, 2)]
    assert [(len(page["results"]), bool(page["_links"]["next"]["href"])) for page in pages] == [(20, True), (1, False)]
    assert account.http.get("submissions/", params={"study": study.id, "page": 3}).status_code == 404


@pytest.mark.parametrize(
    "change",
    [
        {"name": ""},
        {"reward": 100.5},
        {"estimated_completion_time": "soon"},
        {"maximum_allowed_time": 16},
        {"project": "none"},
        {"content_warnings": ["grim"]},
        {"filters": [{"filter_id": "height"}]},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_malformed_draft_is_refused(careless, change):
    assert (careless.post("studies/", **DRAFT | change).status_code, careless.market.studies) == (400, {})


def test_the_export_has_a_row_for_everyone(account):
    study = account.published()
    account.review(done := account.finished(study))
    account.market.give_back(gone := account.started(study))
    columns = ("Submission id", "Participant id", "Status", "Completion code", "Time taken")
    assert [[row[name] for name in columns] for row in csv.DictReader(io.StringIO(account.market.export(study)))] == [
        [done.id, done.participant, "APPROVED", "DONE", "0.0"],
        [gone.id, gone.participant, "RETURNED", "", ""],
    ]


def test_the_export_has_the_columns_of_a_real_one(account, cnndm):
    with (cnndm.parent / "marketplace-exports" / "prolific-demographics-1.csv").open(encoding="utf-8") as file:
        real = next(csv.reader(file))
    real.remove("Vision")  # That study's own filter.
    assert account.market.export(account.draft()).strip().split(",") == real


@pytest.mark.parametrize(
    ("change", "number", "message"),
    [
        ("started", "", "that is ACTIVE can&#x27;t be started"),
        ("adjusted", "NaN", "Give an amount"),
        ("adjusted", "1.005", "Give an amount"),
        ("given more places", "-1", "Give a whole number"),
        ("timed out", "", "Not found"),
        ("", "", "no such change"),
    ],
)
def test_the_researchers_page_explains_a_refusal_and_changes_nothing(account, prolific, change, number, message):
    study = account.published(name="<b>Mills")
    reply = account.http.post(f"{prolific.url}/researcher", data={"change": change, "id": study.id, "number": number})
    assert (reply.status_code, study.status, study.reward, study.places) == (400, "ACTIVE", 100, 2)
    assert message in reply.text
    assert "&lt;b&gt;Mills" in reply.text
