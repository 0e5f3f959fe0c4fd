"""The stand-in's state, and what participants can do to it."""

import secrets
import time
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
AWAITING = "AWAITING REVIEW"


class Refusal(Exception):
    def __init__(self, detail: object, status: int = 400) -> None:
        super().__init__(detail)
        self.status = status
        self.body = {"error": {"status": status, "error_code": 140002, "title": "Request refused.", "detail": detail}}


def new_id() -> str:
    return secrets.token_hex(12)


@dataclass
class Work:
    """A submission."""

    id: str
    study: "Listing"
    participant: str
    started: float
    status: str = "ACTIVE"
    completed: float | None = None
    code: str | None = None
    return_requested: float | None = None
    rewards: int = 0
    """How often its reward has been paid."""
    bonuses: list[tuple[float, int]] = field(default_factory=list)
    """When each shows up, and its cents."""


@dataclass
class Listing:
    """A study."""

    id: str
    properties: Json
    status: str = "UNPUBLISHED"
    work: list[Work] = field(default_factory=list, repr=False)

    @property
    def open_places(self) -> int:
        taken = sum(work.status in ("ACTIVE", AWAITING, "APPROVED") for work in self.work)
        return int(self.properties["total_available_places"]) - taken


class Marketplace:
    def __init__(self) -> None:
        self.studies: dict[str, Listing] = {}
        self.submissions: dict[str, Work] = {}
        self.bonus_batches: dict[str, list[tuple[Work, int]]] = {}
        self.bonus_delay = 0.0
        """Seconds between paying a bonus and its showing up."""
        self.clock_offset = 0.0

    def now(self) -> float:
        return time.time() + self.clock_offset

    def tick(self) -> None:
        """Time people out, and move a full study on. From there, a freed place doesn't reopen it."""
        for study in self.studies.values():
            limit = 60 * study.properties["maximum_allowed_time"]
            for work in study.work:
                if work.status == "ACTIVE" and self.now() - work.started > limit:
                    work.status = "TIMED-OUT"
            statuses = {work.status for work in study.work}
            if study.status in ("ACTIVE", AWAITING) and not study.open_places and "ACTIVE" not in statuses:
                study.status = AWAITING if AWAITING in statuses else "COMPLETED"

    def study(self, study_id: str) -> Listing:
        if study_id not in self.studies:
            raise Refusal("Not found.", 404)
        return self.studies[study_id]

    def submission(self, submission_id: str) -> Work:
        if submission_id not in self.submissions:
            raise Refusal("Not found.", 404)
        return self.submissions[submission_id]

    def can_start(self, study: Listing, participant: str) -> bool:
        blocked = [
            i
            for f in study.properties.get("filters", ())
            if f["filter_id"] == "custom_blocklist"
            for i in f["selected_values"]
        ]
        new = participant not in (*blocked, *(work.participant for work in study.work))
        return new and study.status == "ACTIVE" and study.open_places > 0

    def start(self, study: Listing, participant: str) -> Work:
        if not self.can_start(study, participant):
            raise Refusal("This study is not available to you.")
        study.work.append(work := Work(new_id(), study, participant, self.now()))
        self.submissions[work.id] = work
        return work

    def address(self, work: Work) -> str:
        url = str(work.study.properties["external_study_url"])
        for name, value in {"PROLIFIC_PID": work.participant, "STUDY_ID": work.study.id, "SESSION_ID": work.id}.items():
            url = url.replace("{{%" + name + "%}}", value)
        return url

    def complete(self, work: Work, code: str) -> None:
        """Any code is taken, as on Prolific. One that is known brings its actions."""
        if work.status != "ACTIVE":
            raise Refusal("This submission is no longer active.")
        work.status, work.code, work.completed = AWAITING, code or "NOCODE", self.now()
        for known in work.study.properties.get("completion_codes", ()):
            if known["code"] == code and any(action["action"] == "REQUEST_RETURN" for action in known["actions"]):
                work.return_requested = self.now()

    def give_back(self, work: Work) -> None:
        if work.status not in ("ACTIVE", AWAITING):
            raise Refusal("This submission can't be returned.")
        work.status = "RETURNED"
