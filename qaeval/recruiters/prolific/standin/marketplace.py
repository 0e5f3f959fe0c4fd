"""The stand-in's life cycle: what time, participants and researchers do to a study. Money is in cents."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from qaeval.recruiters.prolific.standin.export import as_csv
from qaeval.recruiters.prolific.standin.prices import Charge
from qaeval.recruiters.prolific.standin.records import (
    AWAITING,
    ENDED,
    PAID,
    PARTLY,
    Json,
    Listing,
    Refusal,
    Work,
    new_id,
    stamp,
)

_APPROVED_AFTER = 21 * 24 * 60 * 60
_FINISHED = ("PROCESSING", AWAITING, *PAID)
ALLOWED_FROM = {
    "published": ("UNPUBLISHED",),
    "paused": ("ACTIVE",),
    "started": ("PAUSED",),
    "stopped": ("ACTIVE", "PAUSED"),
    "given more places": ("PUBLISHING", "ACTIVE", "PAUSED", *ENDED),
    "adjusted": ("ACTIVE", "PAUSED", *ENDED),
    "completed": ("ACTIVE", "TIMED-OUT"),
    "returned": ("ACTIVE", AWAITING),
    "timed out": ("ACTIVE",),
    "approved": (AWAITING, "RETURNED", "TIMED-OUT"),
    "partly approved": (AWAITING,),
    "rejected": (AWAITING,),
    "asked to return": ("ACTIVE", AWAITING),
}
"""What can be done to a study or a submission, and in which statuses."""


class Marketplace:
    def __init__(self) -> None:
        self.studies: dict[str, Listing] = {}
        self.submissions: dict[str, Work] = {}
        self.bonus_batches: dict[str, list[tuple[Work, int]]] = {}
        self.messages: list[Json] = []
        self.workspace = "e" * 24
        self.projects = {"d" * 24: "My project"}
        """Titles by id. The first is the default."""
        self.currency = "GBP"
        self.balance = 100_000_000
        """What is available. A study's places are paid for when they are offered, and refunded if it is stopped."""
        self.vat_rate = Decimal(0)
        self.publishing_delay = 0.0
        """Seconds for which a study is PUBLISHING."""
        self.processing_delay = 0.0
        """Seconds for which a completed submission is PROCESSING."""
        self.bonus_delay = 0.0
        """Seconds between paying a bonus and its showing up."""
        self.clock_offset = 0.0

    def now(self) -> float:
        return time.time() + self.clock_offset

    def study(self, study_id: str) -> Listing:
        if study_id not in self.studies:
            raise Refusal("Not found.", 404)
        return self.studies[study_id]

    def submission(self, submission_id: str) -> Work:
        if submission_id not in self.submissions:
            raise Refusal("Not found.", 404)
        return self.submissions[submission_id]

    def charge(self, cents: int) -> Charge:
        return Charge.of(cents, self.vat_rate)

    def received(self, work: Work) -> int:
        """By every route, with bonuses that have yet to show up."""
        self._advance(work.study)
        return work.reward_paid + sum(cents for _, cents in work.bonuses)

    def spent(self, study: Listing) -> int:
        """With fees and VAT."""
        self._advance(study)
        return self.charge(study.rewards_paid).total + sum(charge.total for _, charge in study.bonus_charges)

    def export(self, study: Listing) -> str:
        self._advance(study)
        return as_csv(study)

    # Participants

    def can_start(self, study: Listing, participant: str) -> bool:
        self._advance(study)
        blocked = [
            i
            for f in study.properties.get("filters") or ()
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
        """Any code is taken, as on Prolific. Someone who timed out is in time unless they were replaced."""
        with self._changing(work, "completed"):
            if work.status == "TIMED-OUT" and not work.study.open_places:
                raise Refusal("This submission timed out, and someone else has its place.")
            work.status, work.code = "PROCESSING", code or "NOCODE"
            work.completed = work.processing_since = self.now()

    def give_back(self, work: Work) -> None:
        with self._changing(work, "returned"):
            work.status = "RETURNED"

    # Researchers, by the API or on the site

    def publish(self, study: Listing) -> None:
        with self._changing(study, "published"):
            self._afford_rewards(study, study.commitment(study.reward, study.places))
            study.status, study.publishing_since = "PUBLISHING", self.now()

    def pause(self, study: Listing) -> None:
        with self._changing(study, "paused"):
            study.status = "PAUSED"

    def resume(self, study: Listing) -> None:
        with self._changing(study, "started"):
            study.status = "ACTIVE"

    def stop(self, study: Listing) -> None:
        with self._changing(study, "stopped"):
            study.status = AWAITING

    def add_places(self, study: Listing, n: int) -> None:
        with self._changing(study, "given more places"):
            if n < 1:
                raise Refusal("The number of places can only go up.")
            self._afford_rewards(study, study.commitment(study.reward, study.places + n))
            study.properties["total_available_places"] += n
            if study.status in ENDED:
                study.status = "ACTIVE"

    def raise_reward(self, study: Listing, cents: int) -> None:
        """`cents` is the new reward. Those already approved get the difference."""
        with self._changing(study, "adjusted"):
            if cents <= study.reward:
                raise Refusal("The reward can only go up.")
            self._afford_rewards(study, study.commitment(cents, study.offered_places))
            study.properties["reward"] = cents

    def time_out(self, work: Work) -> None:
        with self._changing(work, "timed out"):
            work.status = "TIMED-OUT"

    def approve(self, work: Work) -> None:
        with self._changing(work, "approved"):
            study = work.study
            if work.status != AWAITING and (study.stopped or not study.open_places):
                self._afford_rewards(study, study.commitment(study.reward, 0) + study.reward)
            self._pay(work, "APPROVED")

    def partly_approve(self, work: Work, percent: int) -> None:
        with self._changing(work, "partly approved"):
            if not 0 < percent < 100:
                raise Refusal("The share must be between 1 and 99 percent.")
            work.percent = percent
            self._pay(work, PARTLY)

    def reject(self, work: Work) -> None:
        with self._changing(work, "rejected"):
            work.status, work.reviewed = "REJECTED", self.now()

    def request_return(self, work: Work) -> None:
        with self._changing(work, "asked to return"):
            work.return_requested = work.return_requested or self.now()

    def pay_bonus(self, work: Work, cents: int) -> None:
        self.pay_batch([(work, cents)])

    def pay_batch(self, batch: list[tuple[Work, int]]) -> None:
        """Bonuses in one study. The fee is on their total."""
        if any(cents < 1 for _, cents in batch):
            raise Refusal("A bonus must be more than nothing.")
        self.tick()
        charge, when = self.charge(sum(cents for _, cents in batch)), self.now() + self.bonus_delay
        self._afford(charge.total)
        self.balance -= charge.total
        batch[0][0].study.bonus_charges.append((when, charge))
        for work, cents in batch:
            work.bonuses.append((when, cents))

    def send_message(self, study: Listing, participant: str, body: str) -> None:
        if not body.strip() or all(work.participant != participant for work in study.work):
            raise Refusal("A message needs a text, and someone who took part in the study.")
        sent = {"id": new_id(), "sent_at": stamp(self.now())}
        self.messages.append({"recipient_id": participant, "body": body, "study_id": study.id, **sent})

    # Time

    def tick(self) -> None:
        """Do all that happens by itself."""
        for study in self.studies.values():
            self._advance(study)

    def _advance(self, study: Listing) -> None:
        now = self.now()
        if study.publishing_since is not None and now >= study.publishing_since + self.publishing_delay:
            study.publishing_since = None
            if study.status == "PUBLISHING":
                study.status = "ACTIVE"
        for work in study.work:
            self._advance_work(work, now)
        self._end_or_reopen(study)
        held = self.charge(study.commitment(study.reward, study.offered_places)).total
        self.balance, study.held = self.balance + study.held - held, held

    def _advance_work(self, work: Work, now: float) -> None:
        if work.status == "ACTIVE" and now - work.started > 60 * work.study.properties["maximum_allowed_time"]:
            work.status = "TIMED-OUT"
        if work.processing_since is not None and now >= work.processing_since + self.processing_delay:
            work.processing_since = None
            if work.status == "PROCESSING":
                self._act_on_code(work)
        if work.status == AWAITING and work.completed is not None and now - work.completed >= _APPROVED_AFTER:
            self._pay(work, "APPROVED")

    def _act_on_code(self, work: Work) -> None:
        codes = work.study.properties.get("completion_codes", ())
        actions = [action["action"] for known in codes if known["code"] == work.code for action in known["actions"]]
        work.status = AWAITING
        if "REQUEST_RETURN" in actions:
            work.return_requested = work.completed
        if "AUTOMATICALLY_APPROVE" in actions:
            self._pay(work, "APPROVED")

    @staticmethod
    def _end_or_reopen(study: Listing) -> None:
        """A study that has filled waits, paused, for its researcher when a place comes free."""
        statuses = [work.status for work in study.placed]
        full = len(statuses) >= study.places
        if study.status not in ENDED:
            study.filled = study.status in ("ACTIVE", "PAUSED") and full and all(s in _FINISHED for s in statuses)
        elif study.filled and not full:
            study.status, study.filled = "PAUSED", False
        if study.filled or study.status in ENDED:
            study.status = "COMPLETED" if all(status in PAID for status in statuses) else AWAITING

    @contextmanager
    def _changing(self, thing: Listing | Work, done: str) -> Iterator[None]:
        study, noun = (thing, "study") if isinstance(thing, Listing) else (thing.study, "submission")
        self._advance(study)
        if thing.status not in ALLOWED_FROM[done]:
            raise Refusal(f"A {noun} that is {thing.status} can't be {done}.")
        yield
        self._advance(study)

    def _pay(self, work: Work, status: str) -> None:
        work.status, work.rewards, work.reviewed = status, work.rewards + 1, self.now()

    def _afford_rewards(self, study: Listing, rewards: int) -> None:
        self._afford(self.charge(rewards).total - study.held)

    def _afford(self, cents: int) -> None:
        if cents > max(self.balance, 0):
            raise Refusal("The workspace has insufficient funds.")
