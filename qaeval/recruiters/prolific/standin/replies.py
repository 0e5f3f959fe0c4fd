"""The shapes of the API's replies. A list and a single item differ in their fields, and even in their names."""

from qaeval.recruiters.prolific.standin.prices import Charge
from qaeval.recruiters.prolific.standin.records import Json, Listing, Refusal, Work, stamp

_RESEARCHER = "c" * 24
_LISTED = ("name", "internal_name", "estimated_completion_time", "total_available_places", "reward")


def page(items: list[Json], request: Json) -> Json:
    """Past the end is a 404, and no page is longer than 20, whatever is asked for."""
    number, size = int(request.get("page", 1)), min(int(request.get("page_size", 20)), 20)
    if not (shown := items[(number - 1) * size : number * size]) and number > 1:
        raise Refusal("Invalid page.", 404)
    following = f"?page={number + 1}" if len(items) > number * size else None
    return {"results": shown, "_links": {"next": {"href": following}}}


def study(listing: Listing) -> Json:
    return listing.properties | {"id": listing.id, "status": listing.status}


def listed_study(listing: Listing) -> Json:
    return {name: listing.properties[name] for name in _LISTED if name in listing.properties} | {
        "id": listing.id,
        "status": listing.status,
        "places_taken": len(listing.placed),
        "number_of_submissions": len(listing.work),
    }


def submission(work: Work) -> Json:
    return _work(work) | {"participant": work.participant, "entered_code": work.code, "study_id": work.study.id}


def reviewed(work: Work) -> Json:
    return {name: value for name, value in submission(work).items() if name != "return_requested"}


def asked_to_return(work: Work) -> Json:
    return {name: submission(work)[name] for name in ("id", "status", "participant", "return_requested")}


def listed_submission(work: Work) -> Json:
    return _work(work) | {"participant_id": work.participant, "study_code": work.code, "has_siblings": False}


def cost(charges: list[Charge], currency: str) -> Json:
    parts = {
        "rewards": sum(charge.amount for charge in charges),
        "fees": sum(charge.fees for charge in charges),
        "tax": sum(charge.vat for charge in charges),
    }
    return {name: {"amount": cents, "currency": currency} for name, cents in parts.items()}


def project(project_id: str, title: str) -> Json:
    return {"id": project_id, "title": title, "type": "PRIVATE"}


def message(sent: Json) -> Json:
    shown = {name: sent[name] for name in ("id", "body", "sent_at")}
    return shown | {
        "sender_id": _RESEARCHER,
        "channel_id": sent["recipient_id"],
        "data": {"study_id": sent["study_id"]},
    }


def listed_filter(name: str, choices: Json | None) -> Json:
    if name == "approval_rate":
        return {"filter_id": name, "type": "range", "data_type": "integer", "min": 0, "max": 100}
    kind = "ChoiceID" if choices else "ParticipantID"
    return {"filter_id": name, "type": "select", "data_type": kind, "choices": choices or {}}


def _work(work: Work) -> Json:
    times = {"started_at": work.started, "completed_at": work.completed, "return_requested": work.return_requested}
    return {"id": work.id, "status": work.status} | {name: stamp(when) for name, when in times.items()}
