"""What Prolific asks of a study before it will keep it."""

import math

from qaeval.recruiters.prolific.standin.marketplace import Marketplace
from qaeval.recruiters.prolific.standin.prices import LEAST_HOURLY
from qaeval.recruiters.prolific.standin.records import Json, Refusal

FILTERS = {
    "current-country-of-residence": {"0": "United Kingdom", "1": "United States", "2": "Ireland"},
    "fluent-languages": {"19": "English", "28": "German"},
    "approval_rate": None,
    "custom_blocklist": None,
}
_REQUIRED = (
    "name",
    "description",
    "external_study_url",
    "prolific_id_option",
    "total_available_places",
    "estimated_completion_time",
    "reward",
)
_WARNINGS = ("sensitive", "explicit")


def checked(market: Marketplace, request: Json) -> Json:
    """The study's properties, with the defaults filled in."""
    if missing := [name for name in _REQUIRED if not request.get(name)]:
        raise Refusal({name: ["This field is required."] for name in missing})
    for name in ("reward", "total_available_places"):
        if not isinstance(request[name], int) or request[name] < 1:
            raise Refusal({name: ["Give a whole number above zero."]})
    minutes, hourly = request["estimated_completion_time"], LEAST_HOURLY[market.currency]
    least = 2 + 2 * minutes + 2 * math.sqrt(minutes)
    draft = {"maximum_allowed_time": math.ceil(least), "project": next(iter(market.projects))} | request
    if draft["maximum_allowed_time"] < least:
        raise Refusal({"maximum_allowed_time": ["This is too short."]})
    if request["reward"] * 60 < hourly * minutes:
        raise Refusal({"reward": [f"This is under the minimum of {hourly / 100:.2f} {market.currency} an hour."]})
    if draft["project"] not in market.projects:
        raise Refusal({"project": ["There is no such project."]})
    warnings = request.get("content_warnings", [])
    if not isinstance(warnings, list) or any(warning not in _WARNINGS for warning in warnings):
        raise Refusal({"content_warnings": [f"Give a list, chosen from {' and '.join(_WARNINGS)}."]})
    if not isinstance(request.get("content_warning_details", ""), str):
        raise Refusal({"content_warning_details": ["Give a text."]})
    if unknown := [f["filter_id"] for f in request.get("filters") or () if f["filter_id"] not in FILTERS]:
        raise Refusal([f"There is no filter {name}." for name in unknown])
    return draft
