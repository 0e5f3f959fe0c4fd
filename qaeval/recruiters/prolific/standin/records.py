"""The stand-in's studies and submissions. Money is in cents."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from qaeval.recruiters.prolific.standin.prices import Charge, whole

Json = dict[str, Any]
AWAITING = "AWAITING REVIEW"
PARTLY = "PARTIALLY APPROVED"
PAID = ("APPROVED", PARTLY)
ENDED = (AWAITING, "COMPLETED")
"""The statuses of a study that was stopped or has filled."""
_WITHOUT_A_PLACE = ("RETURNED", "TIMED-OUT", "REJECTED", "SCREENED OUT")


class Refusal(Exception):
    def __init__(self, detail: object, status: int = 400) -> None:
        super().__init__(detail)
        self.status = status
        self.body = {"error": {"status": status, "error_code": 140002, "title": "Request refused.", "detail": detail}}


def new_id() -> str:
    return secrets.token_hex(12)


def stamp(when: float | None) -> str | None:
    return None if when is None else datetime.fromtimestamp(when, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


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
    percent: int = 100
    """How much of the reward its approval pays."""
    reviewed: float | None = None
    processing_since: float | None = None

    def share(self, reward: int) -> int:
        return reward if self.percent == 100 else whole(Decimal(reward * self.percent) / 100)

    @property
    def reward_paid(self) -> int:
        return self.share(self.study.reward) if self.status in PAID else 0


@dataclass
class Listing:
    """A study."""

    id: str
    properties: Json
    status: str = "UNPUBLISHED"
    work: list[Work] = field(default_factory=list, repr=False)
    filled: bool = False
    """Whether it ended by itself."""
    publishing_since: float | None = None
    held: int = 0
    """What has left the balance for its rewards, paid or not, with fees and VAT."""
    bonus_charges: list[tuple[float, Charge]] = field(default_factory=list, repr=False)
    """When each batch shows up, and what it cost."""

    @property
    def reward(self) -> int:
        return int(self.properties.get("reward", 0))

    @property
    def places(self) -> int:
        return int(self.properties["total_available_places"])

    @property
    def placed(self) -> list[Work]:
        return [work for work in self.work if work.status not in _WITHOUT_A_PLACE]

    @property
    def open_places(self) -> int:
        """Approving returned work can take more places than there are."""
        return max(self.places - len(self.placed), 0)

    @property
    def stopped(self) -> bool:
        return self.status in ENDED and not self.filled

    @property
    def offered_places(self) -> int:
        return 0 if self.stopped or self.status == "UNPUBLISHED" else self.places

    @property
    def rewards_paid(self) -> int:
        return sum(work.reward_paid for work in self.work)

    def commitment(self, reward: int, places: int) -> int:
        """The rewards of those who hold a place, and of whoever may yet take one of `places`."""
        placed = self.placed
        return sum(work.share(reward) for work in placed) + reward * max(places - len(placed), 0)
