"""The requester's operations that qaeval uses, with MTurk's limits and errors."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from urllib.parse import urlsplit

from qaeval.recruiters.mturk.documents import external_url
from qaeval.recruiters.mturk.standin.marketplace import Json, Listing, Marketplace, Refusal, Work, new_id

_DAY = 24 * 60 * 60


def call(market: Marketplace, operation: str, request: Json) -> Json:
    if operation not in _OPERATIONS:
        raise Refusal(f"The stand-in has no operation {operation}.", kind="UnknownOperationException")
    try:
        return _OPERATIONS[operation](market, request)
    except (KeyError, TypeError, ValueError) as error:
        raise Refusal(f"A parameter is missing or malformed: {error}", kind="ParameterValidationError") from error


def _require(condition: object, what: str) -> None:
    if not condition:
        raise Refusal(f"The value of {what} is not valid.", kind="ParameterValidationError")


def _create_hit_type(market: Marketplace, request: Json) -> Json:
    _require(0 < len(request["Title"]) <= 128, "Title")
    _require(0 < len(request["Description"]) <= 2000, "Description")
    _require(re.fullmatch(r"\d+(\.\d{1,2})?", request["Reward"]), "Reward")
    _require(30 <= request["AssignmentDurationInSeconds"] <= 365 * _DAY, "AssignmentDurationInSeconds")
    _require(0 <= request.get("AutoApprovalDelayInSeconds", 0) <= 30 * _DAY, "AutoApprovalDelayInSeconds")
    _require(len(request.get("QualificationRequirements", ())) <= 10, "QualificationRequirements")
    type_id = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()[:30].upper()
    market.hit_types[type_id] = request
    return {"HITTypeId": type_id}


def _create_hit_with_hit_type(market: Marketplace, request: Json) -> Json:
    question, token = request["Question"], request.get("UniqueRequestToken", "")
    url = urlsplit(external_url(question))
    # MTurk takes HTTPS alone. The stand-in also takes this machine, which has no certificate.
    _require(url.scheme == "https" or (url.scheme == "http" and url.hostname in ("127.0.0.1", "localhost")), "Question")
    _require(len(question.encode()) <= 65_535 and max(map(ord, question)) <= 0xFFFF, "Question")
    _require(30 <= request["LifetimeInSeconds"] <= 365 * _DAY, "LifetimeInSeconds")
    _require(request.get("MaxAssignments", 1) >= 1, "MaxAssignments")
    _require(len(request.get("RequesterAnnotation", "")) <= 255, "RequesterAnnotation")
    _require(len(token) <= 64, "UniqueRequestToken")
    earlier, used_at = market.tokens.get(token, ("", 0))
    if token and market.now() - used_at < _DAY:
        raise Refusal(f'The HIT with ID "{earlier}" already exists.', "HitAlreadyExists")
    shown: Json = {
        name: request[name]
        for name in ("HITTypeId", "Question", "MaxAssignments", "RequesterAnnotation")
        if name in request
    }
    properties = {"MaxAssignments": 1, "CreationTime": market.now(), **market.hit_types[request["HITTypeId"]], **shown}
    hit = Listing(new_id(), url.geturl(), market.now() + request["LifetimeInSeconds"], properties)
    market.hits[hit.id], market.tokens[token] = hit, (hit.id, market.now())
    return {"HIT": _hit(market, hit)}


def _update_expiration(market: Marketplace, request: Json) -> Json:
    market.hit(request["HITId"]).expiration = max(float(request["ExpireAt"]), market.now() - 1)
    return {}


def _list_assignments(market: Marketplace, request: Json) -> Json:
    hit = market.hit(request["HITId"])
    statuses = request.get("AssignmentStatuses", ["Submitted", "Approved", "Rejected"])
    listed = sorted((work for work in hit.work if work.status in statuses), key=lambda work: work.submitted)
    return _page("Assignments", [_assignment(hit, work) for work in listed], request)


def _review(market: Marketplace, request: Json, status: str) -> Json:
    work = market.assignment(request["AssignmentId"])[1]
    _require(
        len(feedback := request.get("RequesterFeedback", "")) <= 1024 and (feedback or status == "Approved"),
        "RequesterFeedback",
    )
    if status == "Approved":
        market.approve(work, request.get("OverrideRejection", False))
    else:
        market.reject(work)
    work.feedback = feedback
    return {}


@contextmanager
def _once(market: Marketplace, request: Json) -> Iterator[None]:
    """A call that is refused leaves its token unused."""
    token = request.get("UniqueRequestToken", "")
    _require(len(token) <= 64, "UniqueRequestToken")
    if token and market.now() - market.tokens.get(token, ("", 0))[1] < _DAY:
        raise Refusal(f"The idempotency token {token} has already been used.", "DuplicateCall")
    yield
    market.tokens[token] = ("", market.now())


def _extend(market: Marketplace, request: Json) -> Json:
    hit = market.hit(request["HITId"])
    with _once(market, request):
        market.add_assignments(hit, request["NumberOfAdditionalAssignments"])
    return {}


def _send_bonus(market: Marketplace, request: Json) -> Json:
    work, amount = market.assignment(request["AssignmentId"])[1], request["BonusAmount"]
    _require(re.fullmatch(r"\d+(\.\d{1,2})?", amount), "BonusAmount")
    _require(work.worker == request["WorkerId"] and request["Reason"], "WorkerId or Reason")
    with _once(market, request):
        market.pay_bonus(work, Decimal(amount), request["Reason"])
    return {}


def _list_bonuses(market: Marketplace, request: Json) -> Json:
    _require(("HITId" in request) != ("AssignmentId" in request), "HITId or AssignmentId")
    paid = market.hit(request["HITId"]).work if "HITId" in request else [market.assignment(request["AssignmentId"])[1]]
    return _page("BonusPayments", [bonus for work in paid for bonus in work.bonuses], request)


def _delete_hit(market: Marketplace, request: Json) -> Json:
    market.delete(market.hit(request["HITId"]))
    return {}


def _create_qualification(market: Marketplace, request: Json) -> Json:
    if any(known["Name"] == request["Name"] for known in market.qualifications.values()):
        raise Refusal("You have already created a QualificationType with this name.")
    key = new_id()
    market.qualifications[key] = {**request, "QualificationTypeId": key, "CreationTime": market.now()}
    return {"QualificationType": market.qualifications[key]}


def _list_qualifications(market: Marketplace, request: Json) -> Json:
    shown = [q for q in market.qualifications.values() if q["CreationTime"] + market.lag <= market.now()]
    return _page("QualificationTypes", [q for q in shown if request.get("Query", "") in q["Name"]], request)


def _qualify(market: Marketplace, request: Json) -> Json:
    _require(request["QualificationTypeId"] in market.qualifications, "QualificationTypeId")
    market.qualified.add((request["QualificationTypeId"], request["WorkerId"]))
    if request.get("SendNotification", True):
        market.emailed.append(request["WorkerId"])
    return {}


def _page(name: str, items: list[Json], request: Json) -> Json:
    start, size = int(request.get("NextToken", 0)), request.get("MaxResults", 10)
    _require(1 <= size <= 100, "MaxResults")
    shown = items[start : start + size]
    return {name: shown, "NumResults": len(shown)} | ({"NextToken": str(start + size)} if shown else {})


def _hit(market: Marketplace, hit: Listing) -> Json:
    return hit.properties | {
        "HITId": hit.id,
        "HITStatus": hit.status(market.now()),
        "Expiration": hit.expiration,
        "NumberOfAssignmentsPending": hit.count("Accepted"),
        "NumberOfAssignmentsAvailable": hit.available,
        "NumberOfAssignmentsCompleted": hit.count("Approved", "Rejected"),
    }


def _assignment(hit: Listing, work: Work) -> Json:
    return {
        "AssignmentId": work.id,
        "WorkerId": work.worker,
        "HITId": hit.id,
        "AssignmentStatus": work.status,
        "AcceptTime": work.accepted,
        "SubmitTime": work.submitted,
        "AutoApprovalTime": hit.auto_approval(work),
        "Answer": work.answer,
    }


_OPERATIONS: dict[str, Callable[[Marketplace, Json], Json]] = {
    "ApproveAssignment": partial(_review, status="Approved"),
    "AssociateQualificationWithWorker": _qualify,
    "CreateAdditionalAssignmentsForHIT": _extend,
    "CreateQualificationType": _create_qualification,
    "DeleteHIT": _delete_hit,
    "GetAssignment": lambda market, request: {"Assignment": _assignment(*market.assignment(request["AssignmentId"]))},
    "ListBonusPayments": _list_bonuses,
    "ListQualificationTypes": _list_qualifications,
    "RejectAssignment": partial(_review, status="Rejected"),
    "SendBonus": _send_bonus,
    "CreateHITType": _create_hit_type,
    "CreateHITWithHITType": _create_hit_with_hit_type,
    "GetAccountBalance": lambda market, _: {"AvailableBalance": str(market.balance)},
    "GetHIT": lambda market, request: {"HIT": _hit(market, market.hit(request["HITId"]))},
    "ListAssignmentsForHIT": _list_assignments,
    "ListHITs": lambda market, request: _page("HITs", [_hit(market, hit) for hit in market.hits.values()], request),
    "UpdateExpirationForHIT": _update_expiration,
}
