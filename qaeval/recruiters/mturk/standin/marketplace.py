"""The stand-in's state, and what workers can do to it."""

import secrets
import time
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from qaeval.recruiters.mturk.documents import form_answers

Json = dict[str, Any]


class Refusal(Exception):
    def __init__(self, message: str, code: str = "", kind: str = "RequestError") -> None:
        super().__init__(message)
        self.body = {"__type": kind, "Message": message}
        if code:
            self.body["TurkErrorCode"] = f"AWS.MechanicalTurk.{code}"


def new_id() -> str:
    return "3" + secrets.token_hex(15).upper()[:29]


@dataclass
class Work:
    """An assignment. One that is returned or abandoned vanishes, as it does from MTurk's API."""

    id: str
    worker: str
    accepted: float
    deadline: float
    status: str = "Accepted"
    submitted: float = 0
    answer: str = ""
    feedback: str = ""
    rewards: int = 0
    """How often its reward has been paid."""
    bonuses: list[Json] = field(default_factory=list)


@dataclass
class Listing:
    """A HIT."""

    id: str
    url: str
    expiration: float
    properties: Json
    work: list[Work] = field(default_factory=list)
    freed_ids: list[str] = field(default_factory=list)
    """The ids of returned assignments, which go to the next workers."""

    @property
    def available(self) -> int:
        return int(self.properties["MaxAssignments"]) - len(self.work)

    def count(self, *statuses: str) -> int:
        return sum(work.status in statuses for work in self.work)


class Marketplace:
    def __init__(self) -> None:
        self.hit_types: dict[str, Json] = {}
        self.hits: dict[str, Listing] = {}
        self.tokens: dict[str, tuple[str, float]] = {}
        self.qualifications: dict[str, Json] = {}
        self.qualified: set[tuple[str, str]] = set()
        self.emailed: list[str] = []
        self.lag = 0.0
        """Seconds before a submission can be reviewed, and before a new qualification shows in a search."""
        self.balance = Decimal("10000.00")
        self.clock_offset = 0.0
        """Seconds by which this marketplace's clock runs ahead."""

    def now(self) -> float:
        return time.time() + self.clock_offset

    def drop_abandoned(self) -> None:
        now = self.now()
        for hit in self.hits.values():
            hit.work = [work for work in hit.work if work.status != "Accepted" or work.deadline > now]

    def hit(self, hit_id: str) -> Listing:
        if hit_id not in self.hits:
            raise Refusal(f"Hit {hit_id} does not exist.", "HITDoesNotExist")
        return self.hits[hit_id]

    def assignment(self, assignment_id: str) -> tuple[Listing, Work]:
        for hit in self.hits.values():
            for work in hit.work:
                if work.id == assignment_id:
                    return hit, work
        raise Refusal(f"Assignment {assignment_id} does not exist.", "AssignmentDoesNotExist")

    def can_accept(self, hit: Listing, worker: str) -> bool:
        barring = [
            q["QualificationTypeId"]
            for q in hit.properties.get("QualificationRequirements", ())
            if q["Comparator"] == "DoesNotExist"
        ]
        allowed = not any((qualification, worker) in self.qualified for qualification in barring)
        return (
            allowed and hit.expiration > self.now() and hit.available > 0 and all(w.worker != worker for w in hit.work)
        )

    def accept(self, hit: Listing, worker: str) -> Work:
        for work in hit.work:
            if work.worker == worker and work.status == "Accepted":
                return work
        if not self.can_accept(hit, worker):
            raise Refusal("This HIT is not available to you.")
        now = self.now()
        hit.work.append(
            Work(
                hit.freed_ids.pop() if hit.freed_ids else new_id(),
                worker,
                now,
                now + hit.properties["AssignmentDurationInSeconds"],
            )
        )
        return hit.work[-1]

    def give_back(self, assignment_id: str) -> None:
        hit, work = self._accepted(assignment_id)
        hit.work.remove(work)
        hit.freed_ids.append(work.id)

    def submit(self, fields: dict[str, str]) -> None:
        _, work = self._accepted(fields.get("assignmentId", ""))
        answers = {name: text for name, text in fields.items() if name not in ("assignmentId", "hitId")}
        if not answers:
            raise Refusal("The form needs a field besides assignmentId.")
        work.status, work.submitted, work.answer = "Submitted", self.now(), form_answers(answers)

    def _accepted(self, assignment_id: str) -> tuple[Listing, Work]:
        hit, work = self.assignment(assignment_id)
        if work.status != "Accepted":
            raise Refusal("This assignment has already been submitted.")
        return hit, work
