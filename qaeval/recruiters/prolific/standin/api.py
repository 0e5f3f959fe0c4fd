"""The researcher's calls that qaeval uses, with Prolific's limits and oddities."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal

from qaeval.recruiters.prolific.standin import drafts, replies
from qaeval.recruiters.prolific.standin.marketplace import Marketplace
from qaeval.recruiters.prolific.standin.records import Json, Listing, Refusal, new_id

_MOVES = {
    "PUBLISH": Marketplace.publish,
    "PAUSE": Marketplace.pause,
    "START": Marketplace.resume,
    "STOP": Marketplace.stop,
}
_OPEN_TO_CHANGE = {"internal_name", "submissions_config", "total_available_places"}
_CATEGORIES = (
    "BAD_CODE",
    "FAILED_CHECK",
    "FAILED_INSTRUCTIONS",
    "INCOMP_LONGITUDINAL",
    "LOW_EFFORT",
    "MALINGERING",
    "NO_CODE",
    "NO_DATA",
    "OTHER",
    "TOO_QUICKLY",
    "TOO_SLOWLY",
    "UNSUPP_DEVICE",
)

Answer = tuple[int, Json | str]
Handler = Callable[..., Answer]


def route(method: str, path: str) -> tuple[str, Handler, tuple[str, ...]]:
    """The operation's name, its handler, and the ids in the path."""
    for (verb, pattern), handler in _ROUTES.items():
        if verb == method and (match := re.fullmatch(pattern, path)):
            return handler.__name__.lstrip("_"), handler, match.groups()
    raise Refusal("Not found.", 404)


def _create_study(market: Marketplace, request: Json) -> Answer:
    study = Listing(new_id(), drafts.checked(market, request))
    market.studies[study.id] = study
    return 201, replies.study(study)


def _list_studies(market: Marketplace, request: Json, project_id: str = "") -> Answer:
    if project_id:
        _get_project(market, request, project_id)
    studies = [
        replies.listed_study(study)
        for study in market.studies.values()
        if request.get("state") in (None, study.status) and project_id in ("", study.properties.get("project"))
    ]
    return 200, replies.page(studies, request)


def _get_study(market: Marketplace, request: Json, study_id: str) -> Answer:
    return 200, replies.study(market.study(study_id))


def _move_study(market: Marketplace, request: Json, study_id: str) -> Answer:
    _MOVES[request["action"]](market, study := market.study(study_id))
    return 200, replies.study(study)


def _update_study(market: Marketplace, request: Json, study_id: str) -> Answer:
    study = market.study(study_id)
    if study.status == "UNPUBLISHED":
        request = drafts.checked(market, study.properties | request)
    elif fixed := sorted(set(request) - _OPEN_TO_CHANGE):
        raise Refusal({name: ["This can't change once the study is published."] for name in fixed})
    elif more := request.get("total_available_places", study.places) - study.places:
        market.add_places(study, more)
    study.properties.update(request)
    return 200, replies.study(study)


def _delete_study(market: Marketplace, request: Json, study_id: str) -> Answer:
    if market.study(study_id).status != "UNPUBLISHED":
        raise Refusal("Only a draft can be deleted.")
    del market.studies[study_id]
    return 200, {}


def _get_cost(market: Marketplace, request: Json, study_id: str) -> Answer:
    study, projected = market.study(study_id), request.get("is_projected", "").lower() == "true"
    rewards = study.commitment(study.reward, study.places) if projected else study.rewards_paid
    bonuses = [charge for when, charge in study.bonus_charges if when <= market.now()]
    return 200, {
        "rewards": replies.cost([market.charge(rewards)], market.currency),
        "bonuses": replies.cost(bonuses, market.currency),
    }


def _list_submissions(market: Marketplace, request: Json) -> Answer:
    listed = [
        w for w in market.study(request["study"]).work if request.get("status") in (None, w.status.replace(" ", "_"))
    ]
    return 200, replies.page(list(map(replies.listed_submission, listed)), request)


def _get_submission(market: Marketplace, request: Json, submission_id: str) -> Answer:
    work = market.submission(submission_id)
    shown = [cents for when, cents in work.bonuses if when <= market.now()]
    return 200, replies.submission(work) | {"bonus_payments": shown}


def _review(market: Marketplace, request: Json, submission_id: str) -> Answer:
    """A repeat is ignored."""
    work, status = market.submission(submission_id), {"APPROVE": "APPROVED", "REJECT": "REJECTED"}[request["action"]]
    if status == "REJECTED" and (len(request["message"]) < 100 or request["rejection_category"] not in _CATEGORIES):
        raise Refusal({"message": ["A rejection needs a category and 100 characters."]})
    if work.status != status:
        (market.approve if status == "APPROVED" else market.reject)(work)
    return 200, replies.reviewed(work)


def _request_return(market: Marketplace, request: Json, submission_id: str) -> Answer:
    work = market.submission(submission_id)
    if not request["request_return_reasons"]:
        raise Refusal({"request_return_reasons": ["Give a reason."]})
    market.request_return(work)
    return 200, replies.asked_to_return(work)


def _set_up_bonus(market: Marketplace, request: Json) -> Answer:
    study, batch = market.study(request["study_id"]), []
    for who, amount in (line.split(",") for line in request["csv_bonuses"].strip().split("\n")):
        if not (work := next((work for work in study.work if who in (work.id, work.participant)), None)):
            raise Refusal(f"{who} is not in this study.")
        cents = Decimal(amount) * 100  # Pounds or dollars here, and cents everywhere else.
        if cents < 1 or cents % 1:
            raise Refusal(f"{amount} can't be paid.")
        batch.append((work, int(cents)))
    market.bonus_batches[batch_id := new_id()] = batch
    charge = market.charge(sum(cents for _, cents in batch))
    parts = {"amount": charge.amount, "fees": charge.fees, "vat": charge.vat, "total_amount": charge.total}
    return 201, {"id": batch_id, "study": study.id, **parts}


def _pay_bonus(market: Marketplace, request: Json, batch_id: str) -> Answer:
    """A repeat pays again."""
    market.pay_batch(market.bonus_batches[batch_id])
    return 202, "The bonuses will be paid shortly."


def _send_message(market: Marketplace, request: Json) -> Answer:
    market.send_message(market.study(request["study_id"]), request["recipient_id"], request["body"])
    return 204, ""


def _list_messages(market: Marketplace, request: Json) -> Answer:
    if not request.keys() & {"user_id", "created_after"}:
        raise Refusal("Give user_id or created_after.")
    since = datetime.fromisoformat(request.get("created_after", "1970-01-01"))
    shown = [
        replies.message(sent)
        for sent in market.messages
        if request.get("user_id") in (None, sent["recipient_id"])
        and datetime.fromisoformat(sent["sent_at"]) > since.replace(tzinfo=since.tzinfo or UTC)
    ]
    return 200, {"results": shown}


def _calculate_cost(market: Marketplace, request: Json) -> Answer:
    return 200, {"total_cost": market.charge(request["reward"] * request["total_available_places"]).total}


def _list_filters(market: Marketplace, request: Json) -> Answer:
    return 200, {"results": [replies.listed_filter(name, choices) for name, choices in drafts.FILTERS.items()]}


def _list_workspaces(market: Marketplace, request: Json) -> Answer:
    return 200, {"results": [{"id": market.workspace, "title": "My workspace"}]}


def _list_projects(market: Marketplace, request: Json, workspace_id: str) -> Answer:
    _require_found(workspace_id == market.workspace)
    return 200, {"results": [replies.project(*project) for project in market.projects.items()]}


def _get_project(market: Marketplace, request: Json, project_id: str) -> Answer:
    _require_found(project_id in market.projects)
    return 200, replies.project(project_id, market.projects[project_id]) | {"workspace": market.workspace}


def _get_balance(market: Marketplace, request: Json, workspace_id: str) -> Answer:
    _require_found(workspace_id == market.workspace)
    set_aside = sum(study.held - market.charge(study.rewards_paid).total for study in market.studies.values())
    return 200, {
        "currency_code": market.currency,
        "available_balance": market.balance,
        "total_balance": market.balance + set_aside,
    }


def _require_found(found: bool) -> None:
    if not found:
        raise Refusal("Not found.", 404)


_ROUTES: dict[tuple[str, str], Handler] = {
    ("POST", "studies/"): _create_study,
    ("GET", "studies/"): _list_studies,
    ("GET", r"studies/(\w+)/"): _get_study,
    ("PATCH", r"studies/(\w+)/"): _update_study,
    ("DELETE", r"studies/(\w+)/"): _delete_study,
    ("POST", r"studies/(\w+)/transition/"): _move_study,
    ("GET", r"studies/(\w+)/cost/"): _get_cost,
    ("GET", "submissions/"): _list_submissions,
    ("GET", r"submissions/(\w+)/"): _get_submission,
    ("POST", r"submissions/(\w+)/transition/"): _review,
    ("POST", r"submissions/(\w+)/request-return/"): _request_return,
    ("POST", "submissions/bonus-payments/"): _set_up_bonus,
    ("POST", r"bulk-bonus-payments/(\w+)/pay/"): _pay_bonus,
    ("POST", "messages/"): _send_message,
    ("GET", "messages/"): _list_messages,
    ("POST", "study-cost-calculator/"): _calculate_cost,
    ("GET", "filters/"): _list_filters,
    ("GET", "workspaces/"): _list_workspaces,
    ("GET", r"workspaces/(\w+)/projects/"): _list_projects,
    ("GET", r"workspaces/(\w+)/balance/"): _get_balance,
    ("GET", r"projects/(\w+)/"): _get_project,
    ("GET", r"projects/(\w+)/studies/"): _list_studies,
}
