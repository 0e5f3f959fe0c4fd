"""Each submission's one balance: what it earned, less what it was paid by any route."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Count, Q, QuerySet

from qaeval import money
from qaeval.models import LedgerEntry, Study, Submission
from qaeval.studies.material import effort
from qaeval.studies.pay import budget

Kind, State, Status = LedgerEntry.Kind, LedgerEntry.State, Submission.Status

MARKETPLACE = "marketplace"
"""The actor of what qaeval only heard of."""

# How a bonus's key begins. Any other bonus is a gift.
TOP_UP = "top-up"
UNPAID = "unpaid work"
IN_FULL = f"{UNPAID} in full"
"""It stands in for an approval, so the whole reward is earned."""
UNEXPLAINED = "unexplained"
"""Paid on the marketplace's site before any decision. It may be a gift or an advance."""


@dataclass
class Balance:
    """Amounts are what the worker gets, without fees."""

    submission: Submission
    reward: Decimal
    bundle: int
    tasks: int
    decision: str = ""
    """The kind of the approval or rejection that is made or on its way."""
    in_full: bool = False
    paid: Decimal = money.ZERO
    under_way: Decimal = money.ZERO
    # The parts of those two:
    rewarded: Decimal = money.ZERO
    shares: Decimal = money.ZERO
    unexplained: Decimal = money.ZERO
    top_ups: Decimal = money.ZERO
    gifts: Decimal = money.ZERO

    def part_of(self, whole: Decimal) -> Decimal:
        """A bundle that ran short is finished too, and worth the whole."""
        return whole if self.submission.finished else min(whole, money.rounded_up(whole * self.tasks / self.bundle))

    @property
    def for_work(self) -> Decimal:
        if self.decision == Kind.REJECT or self.submission.status == Status.PARTLY or self._is_out_of_reach:
            return self.rewarded
        return self.reward if self.decision == Kind.APPROVE or self.in_full else self.part_of(self.reward)

    @property
    def earned(self) -> Decimal:
        return self.for_work + self.top_ups + self.gifts

    @property
    def owed(self) -> Decimal:
        """Less than nothing if more was paid on the marketplace's site."""
        return self.earned - self.paid - self.under_way

    @property
    def outstanding(self) -> Decimal:
        """What hasn't reached the worker yet, though it may be on its way."""
        return max(self.earned - self.paid, money.ZERO)

    @property
    def is_unpaid(self) -> bool:
        """Something is owed that no ordinary approval will bring."""
        submitted = self.submission.status == Status.SUBMITTED
        ended = self.submission.status in Submission.LEFT or (submitted and bool(self.shares or self.unexplained))
        return ended and not self.decision and self.owed > 0

    @property
    def _is_out_of_reach(self) -> bool:
        """Its HIT was deleted before qaeval learnt the decision."""
        return self.submission.status == Status.OTHER and self.submission.hit_id is not None

    def add(self, kind: str, key: str, state: str, amount: Decimal) -> None:
        if state == State.DONE:
            self.paid += amount
        else:
            self.under_way += amount
        if kind in (Kind.APPROVE, Kind.REJECT):
            self.decision = kind
        if kind != Kind.BONUS:
            self.rewarded += amount
        elif key.startswith(UNPAID) or (key.startswith(UNEXPLAINED) and self.submission.worker_id is None):
            self.shares, self.in_full = self.shares + amount, self.in_full or key.startswith(IN_FULL)
        elif key.startswith(UNEXPLAINED):
            self.unexplained += amount
        elif key.startswith(TOP_UP):
            self.top_ups += amount
        else:
            self.gifts += amount


def of(study: Study, *conditions: Q, **which: Any) -> list[Balance]:
    """The rest filters the submissions, and must keep each worker's bundles together."""
    chosen = study.submissions.filter(*conditions, **which)
    if not (submissions := list(chosen.select_related("worker", "hit"))):
        return []
    reward = budget.Terms.of(study).reward
    bundle = study.recruiter_options.get("bundle") or effort.planned_tasks(study)
    done = study.assignments.filter(worker__in=chosen.values("worker"), imported=False, submitted_at__isnull=False)
    tasks = dict(done.values_list("worker").annotate(Count("pk")))
    found: dict[int, Balance] = {}
    for submission in sorted(submissions, key=lambda submission: not submission.finished):
        # A HIT's submission is its one task. A bundle's tasks count once, however many submissions its worker has.
        theirs = 0 if submission.hit_id else tasks.pop(submission.worker_id, 0)
        found[submission.pk] = Balance(submission, reward, bundle, theirs + submission.erased_tasks)
    entries = study.ledger.filter(submission__in=chosen).exclude(state=State.CANCELLED)
    for pk, *entry in entries.values_list("submission", "kind", "key", "state", "amount"):
        if pk in found:  # One may have arrived since.
            found[pk].add(*entry)  # type: ignore[arg-type]
    return [found[submission.pk] for submission in submissions]


def among(study: Study, submissions: Iterable[Submission]) -> list[Balance]:
    chosen = {submission.pk for submission in submissions}
    return [balance for balance in of(study) if balance.submission.pk in chosen]


def unsettled(study: Study) -> list[Balance]:
    """All but those that were plainly approved and paid in full, which in a large study are most."""
    paid = study.ledger.filter(kind=Kind.APPROVE, state=State.DONE, amount__gte=budget.Terms.of(study).reward)
    under_way = study.ledger.filter(state__in=LedgerEntry.OPEN, submission__isnull=False)
    plain = Q(status=Status.APPROVED, pk__in=paid.values("submission")) & ~Q(pk__in=under_way.values("submission"))
    return _and_their_bundles(study, study.submissions.exclude(plain))


def irregular(study: Study) -> list[Balance]:
    """Those that an ordinary approval may not settle: their worker left, or has had a bonus before any decision."""
    bonused = Q(status=Status.SUBMITTED, pk__in=study.ledger.filter(kind=Kind.BONUS).values("submission"))
    return _and_their_bundles(study, study.submissions.filter(Q(status__in=Submission.LEFT) | bonused))


def _and_their_bundles(study: Study, some: QuerySet[Submission]) -> list[Balance]:
    return of(study, Q(pk__in=some) | Q(hit=None, worker__in=some.filter(hit=None).values("worker")))


def outstanding(study: Study) -> Decimal:
    return money.total(balance.outstanding for balance in unsettled(study))


def unpaid(study: Study) -> dict[Submission, Decimal]:
    return {balance.submission: balance.owed for balance in irregular(study) if balance.is_unpaid}
