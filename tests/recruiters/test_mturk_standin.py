"""The MTurk stand-in against MTurk's own documents, through boto3 and with no part of qaeval's client."""

from decimal import Decimal

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError

from qaeval.recruiters.mturk.standin.marketplace import Refusal

HOUR, DAY = 60 * 60, 24 * 60 * 60
QUESTION = (
    '<ExternalQuestion xmlns="http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2006-07-14/'
    'ExternalQuestion.xsd"><ExternalURL>https://127.0.0.1/</ExternalURL><FrameHeight>0</FrameHeight></ExternalQuestion>'
)


@pytest.fixture(scope="module")
def session():
    return boto3.Session(aws_access_key_id="dummy", aws_secret_access_key="dummy", region_name="us-east-1")


@pytest.fixture
def mturk(session, standin, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    config = Config(proxies={}, retries={"total_max_attempts": 1})
    client = session.client("mturk", endpoint_url=standin.endpoint, config=config)
    yield client
    client.close()


@pytest.fixture
def market(standin):
    return standin.market


@pytest.fixture
def new_hit(mturk, market):
    def create(places=2, reward="0.50", **terms):
        kind = mturk.create_hit_type(
            Title="Mills", Description="Read.", Reward=reward, AssignmentDurationInSeconds=HOUR, **terms
        )
        made = mturk.create_hit_with_hit_type(
            HITTypeId=kind["HITTypeId"], MaxAssignments=places, LifetimeInSeconds=90 * DAY, Question=QUESTION
        )
        return market.hits[made["HIT"]["HITId"]]

    return create


def hand_in(market, work):
    market.submit({"assignmentId": work.id, "answer": "Ada"})
    return work


def finished(market, hit):
    return hand_in(market, market.accept(hit, f"W{len(hit.work)}"))


def status(mturk, hit):
    return mturk.get_hit(HITId=hit.id)["HIT"]["HITStatus"]


def listed(mturk, hit):
    return [work["AssignmentStatus"] for work in mturk.list_assignments_for_hit(HITId=hit.id)["Assignments"]]


def bonus(mturk, work, amount, **more):
    mturk.send_bonus(WorkerId=work.worker, AssignmentId=work.id, BonusAmount=amount, Reason="Thanks.", **more)


def refusal(call, *arguments, **request):
    with pytest.raises(ClientError) as refused:
        call(*arguments, **request)
    return refused.value.response["TurkErrorCode"].removeprefix("AWS.MechanicalTurk.")


def test_an_expired_hit_takes_nobody_new_but_lets_its_worker_finish(mturk, market, new_hit):
    work = market.accept(hit := new_hit(), "ANN")
    assert status(mturk, hit) == "Assignable"
    market.expire(hit)
    assert (status(mturk, hit), market.can_accept(hit, "BOB"), listed(mturk, hit)) == ("Unassignable", False, [])
    hand_in(market, work)
    assert (status(mturk, hit), listed(mturk, hit)) == ("Reviewable", ["Submitted"])
    mturk.update_expiration_for_hit(HITId=hit.id, ExpireAt=market.now() + HOUR)
    assert market.can_accept(hit, "BOB")


@pytest.mark.parametrize("way", ["returned", "timed out", "abandoned"])
def test_work_that_is_not_handed_in_frees_its_place_and_leaves_no_trace(mturk, market, new_hit, way):
    work = market.accept(hit := new_hit(1), "ANN")
    if way == "returned":
        market.give_back(work.id)
    elif way == "timed out":
        market.time_out(work)
    else:
        market.clock_offset += HOUR
    assert (status(mturk, hit), listed(mturk, hit)) == ("Assignable", [])
    with pytest.raises(Refusal, match="does not exist"):
        hand_in(market, work)


def test_a_hit_is_deleted_only_when_all_is_decided_and_then_takes_no_bonus(mturk, market, new_hit):
    work = finished(market, hit := new_hit())
    assert refusal(mturk.delete_hit, HITId=hit.id) == "InvalidHITState"
    mturk.update_expiration_for_hit(HITId=hit.id, ExpireAt=0)
    assert refusal(mturk.delete_hit, HITId=hit.id) == "InvalidHITState"
    mturk.approve_assignment(AssignmentId=work.id)
    mturk.delete_hit(HITId=hit.id)
    assert refusal(mturk.get_hit, HITId=hit.id) == "HITDoesNotExist"
    assert refusal(bonus, mturk, work, "0.10") == "AssignmentDoesNotExist"
    assert (market.received(work), market.spent()) == (Decimal("0.50"), Decimal("0.60"))


def test_a_hit_grows_but_not_from_under_10_assignments_to_10(mturk, market, new_hit):
    hit, extend = new_hit(8), mturk.create_additional_assignments_for_hit
    assert refusal(extend, HITId=hit.id, NumberOfAdditionalAssignments=2) == "InvalidMaximumAssignmentsIncrease"
    market.add_assignments(hit, 1)
    assert mturk.get_hit(HITId=hit.id)["HIT"]["MaxAssignments"] == 9


def test_work_is_decided_once_but_a_rejection_can_be_overridden_for_30_days(mturk, market, new_hit):
    hit, approve = new_hit(), mturk.approve_assignment
    soon, late = finished(market, hit), finished(market, hit)
    market.reject(soon)
    market.reject(late)
    assert refusal(approve, AssignmentId=soon.id) == "InvalidAssignmentState"
    approve(AssignmentId=soon.id, OverrideRejection=True)
    market.clock_offset += 30 * DAY
    for work in (soon, late):
        assert refusal(approve, AssignmentId=work.id, OverrideRejection=True) == "InvalidAssignmentState"
    assert [market.received(work) for work in (soon, late)] == [Decimal("0.50"), 0]


@pytest.mark.parametrize(("terms", "delay"), [({}, 30 * DAY), ({"AutoApprovalDelayInSeconds": DAY}, DAY)])
def test_unreviewed_work_is_approved_after_its_delay(mturk, market, new_hit, terms, delay):
    work = finished(market, hit := new_hit(**terms))
    market.clock_offset += delay - 60
    assert listed(mturk, hit) == ["Submitted"]
    market.clock_offset += 60
    assert (listed(mturk, hit), market.received(work)) == (["Approved"], Decimal("0.50"))


@pytest.mark.parametrize(
    ("places", "reward", "spent"), [(9, "0.50", "0.60"), (10, "0.50", "0.70"), (1, "0.13", "0.16"), (1, "0.01", "0.02")]
)
def test_the_fee_is_a_fifth_twice_that_from_10_assignments_and_at_least_a_cent(market, new_hit, places, reward, spent):
    market.approve(finished(market, new_hit(places, reward)))
    assert market.spent() == Decimal(spent)


def test_a_bonus_is_paid_once_for_its_token_and_listed_by_hit_or_assignment(mturk, market, new_hit):
    hit = new_hit(10)
    first, second = finished(market, hit), finished(market, hit)
    bonus(mturk, first, "1.00", UniqueRequestToken="once")
    assert refusal(bonus, mturk, first, "1.00", UniqueRequestToken="once") == "DuplicateCall"
    market.pay_bonus(second, Decimal("0.25"))

    def amounts(**which):
        return [paid["BonusAmount"] for paid in mturk.list_bonus_payments(**which)["BonusPayments"]]

    assert (amounts(HITId=hit.id), amounts(AssignmentId=second.id)) == (["1.00", "0.25"], ["0.25"])
    assert market.spent() == Decimal("1.50")


def test_a_bonus_refused_for_lack_of_funds_leaves_its_token_unused(mturk, market, new_hit):
    work, market.balance = finished(market, new_hit()), Decimal("0.50")
    assert refusal(bonus, mturk, work, "1.00", UniqueRequestToken="once") == "InsufficientFunds"
    market.balance = Decimal(5)
    bonus(mturk, work, "1.00", UniqueRequestToken="once")
    assert market.received(work) == 1
