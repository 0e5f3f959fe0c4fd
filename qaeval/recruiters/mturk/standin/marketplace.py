"""The stand-in's state, and what time, workers and requesters do to it."""

import secrets
import time
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from qaeval.recruiters.mturk.documents import form_answers

Json = dict[str, Any]
_MONTH = 30 * 24 * 60 * 60
_CENT = Decimal("0.01")


class Refusal(Exception):
    def __init__(self, message: str, code: str = "", kind: str = "RequestError") -> None:
        super().__init__(message)
        self.body = {"__type": kind, "Message": message}
        if code:
            self.body["TurkErrorCode"] = f"AWS.MechanicalTurk.{code}"


def new_id() -> str:
    return "3" + secrets.token_hex(15).upper()[:29]


def _fee(amount: Decimal) -> Decimal:
    return max((amount / 5).quantize(_CENT, ROUND_HALF_UP), _CENT)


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
    reward_paid: Decimal = Decimal(0)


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

    def status(self, now: float) -> str:
        if self.available and self.expiration > now:
            return "Assignable"
        return "Unassignable" if self.count("Accepted") else "Reviewable"

    def auto_approval(self, work: Work) -> float:
        return work.submitted + float(self.properties.get("AutoApprovalDelayInSeconds", _MONTH))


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
        """It drops by what workers get. Fees count only in `spent`."""
        self._spent = Decimal("0.00")
        self.clock_offset = 0.0
        """Seconds by which this marketplace's clock runs ahead."""

    def now(self) -> float:
        return time.time() + self.clock_offset

    def tick(self) -> None:
        """Do all that happens by itself."""
        for hit in self.hits.values():
            self._advance(hit)

    drop_abandoned = tick

    def received(self, work: Work) -> Decimal:
        self.tick()
        return work.reward_paid + sum(Decimal(bonus["BonusAmount"]) for bonus in work.bonuses)

    def spent(self) -> Decimal:
        """With fees, and with the HITs that have been deleted."""
        self.tick()
        return self._spent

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

    # Workers

    def can_accept(self, hit: Listing, worker: str) -> bool:
        self._advance(hit)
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
        self._advance(hit)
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
        hit, work = self._accepted(fields.get("assignmentId", ""))
        answers = {name: text for name, text in fields.items() if name not in ("assignmentId", "hitId")}
        if not answers:
            raise Refusal("The form needs a field besides assignmentId.")
        work.status, work.submitted, work.answer = "Submitted", self.now(), form_answers(answers)
        self._advance(hit)

    def time_out(self, work: Work) -> None:
        self._holding(work, "Accepted").work.remove(work)

    # Requesters, by the API or on the site

    def expire(self, hit: Listing) -> None:
        self.hit(hit.id).expiration = min(hit.expiration, self.now() - 1)

    def delete(self, hit: Listing) -> None:
        self._advance(self.hit(hit.id))
        if hit.status(self.now()) != "Reviewable" or hit.count("Submitted"):
            raise Refusal("This HIT is not reviewable, or has work to decide.", "InvalidHITState")
        del self.hits[hit.id]

    def add_assignments(self, hit: Listing, n: int) -> None:
        before = self.hit(hit.id).properties["MaxAssignments"]
        if n < 1:
            raise Refusal("The number of assignments can only go up.", kind="ParameterValidationError")
        if before < 10 <= before + n:
            raise Refusal(
                "A HIT with under 10 assignments can't be extended to 10.", "InvalidMaximumAssignmentsIncrease"
            )
        hit.properties["MaxAssignments"] = before + n

    def approve(self, work: Work, override_rejection: bool = False) -> None:
        overriding = override_rejection and work.status == "Rejected" and self.now() < work.submitted + _MONTH
        self._pay_reward(self._holding(work, "Rejected") if overriding else self._reviewing(work), work)

    def reject(self, work: Work) -> None:
        self._reviewing(work)
        work.status = "Rejected"

    def pay_bonus(self, work: Work, amount: Decimal, reason: str = "Thank you.") -> None:
        self._holding(work, "Submitted", "Approved", "Rejected")
        if amount < _CENT or amount % _CENT:
            raise Refusal("The value of BonusAmount is not valid.", kind="ParameterValidationError")
        if amount > self.balance:
            raise Refusal("This Requester has insufficient funds.", "InsufficientFunds")
        paid = {"BonusAmount": f"{amount:.2f}", "Reason": reason, "GrantTime": self.now()}
        work.bonuses.append({"WorkerId": work.worker, "AssignmentId": work.id, **paid})
        self._spend(amount, _fee(amount))

    def _advance(self, hit: Listing) -> None:
        now = self.now()
        for work in hit.work.copy():
            if work.status == "Accepted" and work.deadline <= now:
                hit.work.remove(work)
            elif work.status == "Submitted" and hit.auto_approval(work) <= now:
                self._pay_reward(hit, work)

    def _pay_reward(self, hit: Listing, work: Work) -> None:
        reward = Decimal(hit.properties["Reward"])
        work.status, work.rewards, work.reward_paid = "Approved", work.rewards + 1, work.reward_paid + reward
        self._spend(reward, _fee(reward) * (2 if hit.properties["MaxAssignments"] >= 10 else 1))

    def _spend(self, amount: Decimal, fees: Decimal) -> None:
        self.balance -= amount
        self._spent += amount + fees

    def _reviewing(self, work: Work) -> Listing:
        hit = self._holding(work, "Submitted")
        if self.now() < work.submitted + self.lag:
            raise Refusal("This operation can be called with a status of: Submitted", "InvalidAssignmentState")
        return hit

    def _holding(self, work: Work, *statuses: str) -> Listing:
        """The HIT of this work, whose id may since have gone to someone else."""
        self._advance(self.assignment(work.id)[0])
        hit, current = self.assignment(work.id)
        if current is not work or work.status not in statuses:
            raise Refusal(
                f"This operation can be called with a status of: {', '.join(statuses)}", "InvalidAssignmentState"
            )
        return hit

    def _accepted(self, assignment_id: str) -> tuple[Listing, Work]:
        self._advance(self.assignment(assignment_id)[0])
        hit, work = self.assignment(assignment_id)
        if work.status != "Accepted":
            raise Refusal("This assignment has already been submitted.")
        return hit, work
