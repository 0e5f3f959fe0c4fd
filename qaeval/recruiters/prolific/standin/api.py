"""The researcher's calls that qaeval uses, with Prolific's limits and oddities."""

import math
import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal

from qaeval.recruiters.prolific.standin.marketplace import AWAITING, Json, Listing, Marketplace, Refusal, Work, new_id

_REQUIRED = (
    "name",
    "description",
    "external_study_url",
    "prolific_id_option",
    "total_available_places",
    "estimated_completion_time",
    "reward",
)
_FILTERS = {
    "current-country-of-residence": {"0": "United Kingdom", "1": "United States", "2": "Ireland"},
    "fluent-languages": {"19": "English", "28": "German"},
    "approval_rate": None,
    "custom_blocklist": None,
}
_MOVES = {
    "PUBLISH": (("UNPUBLISHED",), "ACTIVE"),
    "PAUSE": (("ACTIVE",), "PAUSED"),
    "START": (("PAUSED", AWAITING), "ACTIVE"),
    "STOP": (("ACTIVE", "PAUSED"), "COMPLETED"),
}
_CATEGORIES = ("FAILED_CHECK", "LOW_EFFORT", "NO_DATA", "NO_CODE", "BAD_CODE", "TOO_QUICKLY", "OTHER")

Answer = tuple[int, Json | str]
Handler = Callable[..., Answer]


def route(method: str, path: str) -> tuple[str, Handler, tuple[str, ...]]:
    """The operation's name, its handler, and the ids in the path."""
    for (verb, pattern), handler in _ROUTES.items():
        if verb == method and (match := re.fullmatch(pattern, path)):
            return handler.__name__.lstrip("_"), handler, match.groups()
    raise Refusal("Not found.", 404)


def _create_study(market: Marketplace, request: Json) -> Answer:
    if missing := [name for name in _REQUIRED if not request.get(name)]:
        raise Refusal({name: ["This field is required."] for name in missing})
    if not isinstance(request["reward"], int):
        raise Refusal({"reward": ["Give a whole number of cents."]})
    minutes = request["estimated_completion_time"]
    if request.setdefault("maximum_allowed_time", math.ceil(least := 2 + 2 * minutes + 2 * math.sqrt(minutes))) < least:
        raise Refusal({"maximum_allowed_time": ["This is too short."]})
    if unknown := [f["filter_id"] for f in request.get("filters", ()) if f["filter_id"] not in _FILTERS]:
        raise Refusal([f"There is no filter {name}." for name in unknown])
    study = Listing(new_id(), request)
    market.studies[study.id] = study
    return 201, _study(study)


def _list_studies(market: Marketplace, request: Json) -> Answer:
    return _page(list(map(_study, market.studies.values())), request)


def _get_study(market: Marketplace, request: Json, study_id: str) -> Answer:
    return 200, _study(market.study(study_id))


def _move_study(market: Marketplace, request: Json, study_id: str) -> Answer:
    study, (allowed, status) = market.study(study_id), _MOVES[request["action"]]
    if study.status not in allowed:
        raise Refusal(f"A study that is {study.status} can't {request['action']}.")
    study.status = status
    return 200, _study(study)


def _update_study(market: Marketplace, request: Json, study_id: str) -> Answer:
    study, places = market.study(study_id), request["total_available_places"]
    if set(request) != {"total_available_places"} or places < study.properties["total_available_places"]:
        raise Refusal("Only the number of places can change, and only upward.")
    if places > study.properties["total_available_places"] and study.status in (AWAITING, "COMPLETED"):
        study.status = "ACTIVE"
    study.properties.update(request)
    return 200, _study(study)


def _list_submissions(market: Marketplace, request: Json) -> Answer:
    return _page(
        [
            _work(w) | {"participant_id": w.participant, "study_code": w.code}
            for w in market.study(request["study"]).work
        ],
        request,
    )


def _get_submission(market: Marketplace, request: Json, submission_id: str) -> Answer:
    work = market.submission(submission_id)
    shown = [cents for when, cents in work.bonuses if when <= market.now()]
    names = {"participant": work.participant, "entered_code": work.code, "study_id": work.study.id}
    return 200, _work(work) | names | {"bonus_payments": shown}


def _review(market: Marketplace, request: Json, submission_id: str) -> Answer:
    work, status = market.submission(submission_id), {"APPROVE": "APPROVED", "REJECT": "REJECTED"}[request["action"]]
    if status == "REJECTED" and (len(request["message"]) < 100 or request["rejection_category"] not in _CATEGORIES):
        raise Refusal({"message": ["A rejection needs a category and 100 characters."]})
    if work.status != status:
        if work.status != AWAITING:
            raise Refusal(f"A submission that is {work.status} can't be reviewed.")
        work.status, work.rewards = status, work.rewards + (status == "APPROVED")
    return 200, _work(work)


def _request_return(market: Marketplace, request: Json, submission_id: str) -> Answer:
    work = market.submission(submission_id)
    if not request["request_return_reasons"] or work.status not in ("ACTIVE", AWAITING):
        raise Refusal("A return can't be requested.")
    work.return_requested = work.return_requested or market.now()
    return 200, _work(work)


def _set_up_bonus(market: Marketplace, request: Json) -> Answer:
    study, batch = market.study(request["study_id"]), []
    for who, amount in (line.split(",") for line in request["csv_bonuses"].splitlines()):
        if not (work := next((work for work in study.work if who in (work.id, work.participant)), None)):
            raise Refusal(f"{who} is not in this study.")
        batch.append((work, int(Decimal(amount) * 100)))  # Pounds or dollars here, and cents everywhere else.
    market.bonus_batches[batch_id := new_id()] = batch
    cents = sum(amount for _, amount in batch)
    return 201, {"id": batch_id, "amount": cents, "fees": _fee(cents), "vat": 0, "total_amount": cents + _fee(cents)}


def _pay_bonus(market: Marketplace, request: Json, batch_id: str) -> Answer:
    """A repeat pays again."""
    for work, cents in market.bonus_batches[batch_id]:
        work.bonuses.append((market.now() + market.bonus_delay, cents))
    return 202, "The request to pay the bonuses has been received."


def _calculate_cost(market: Marketplace, request: Json) -> Answer:
    rewards = request["reward"] * request["total_available_places"]
    return 200, {"total_cost": rewards + _fee(rewards)}


def _list_filters(market: Marketplace, request: Json) -> Answer:
    return 200, {"results": [{"filter_id": name, "choices": choices} for name, choices in _FILTERS.items()]}


def _fee(cents: int) -> int:
    return round(cents / 3)


def _page(items: list[Json], request: Json) -> Answer:
    """Past the end is a 404, and no page is longer than 20, whatever is asked for."""
    number, size = int(request.get("page", 1)), min(int(request.get("page_size", 20)), 20)
    if not (shown := items[(number - 1) * size : number * size]) and number > 1:
        raise Refusal("Invalid page.", 404)
    following = f"?page={number + 1}" if len(items) > number * size else None
    return 200, {"results": shown, "_links": {"next": {"href": following}}}


def _study(study: Listing) -> Json:
    return study.properties | {"id": study.id, "status": study.status}


def _work(work: Work) -> Json:
    times = {"started_at": work.started, "completed_at": work.completed, "return_requested": work.return_requested}
    stamps = {
        name: when and datetime.fromtimestamp(when, UTC).isoformat().replace("+00:00", "Z")
        for name, when in times.items()
    }
    return {"id": work.id, "status": work.status, **stamps}


_ROUTES: dict[tuple[str, str], Handler] = {
    ("POST", "studies/"): _create_study,
    ("GET", "studies/"): _list_studies,
    ("GET", r"studies/(\w+)/"): _get_study,
    ("PATCH", r"studies/(\w+)/"): _update_study,
    ("POST", r"studies/(\w+)/transition/"): _move_study,
    ("GET", "submissions/"): _list_submissions,
    ("GET", r"submissions/(\w+)/"): _get_submission,
    ("POST", r"submissions/(\w+)/transition/"): _review,
    ("POST", r"submissions/(\w+)/request-return/"): _request_return,
    ("POST", "submissions/bonus-payments/"): _set_up_bonus,
    ("POST", r"bulk-bonus-payments/(\w+)/pay/"): _pay_bonus,
    ("POST", "study-cost-calculator/"): _calculate_cost,
    ("GET", "filters/"): _list_filters,
}
