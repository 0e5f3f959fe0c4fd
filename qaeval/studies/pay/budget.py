"""What a study pays, what it has spent, and the cap on that."""

from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Count

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import Job, LedgerEntry, Study, Submission
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log

Kind = LedgerEntry.Kind
HELD_BUDGET = "budget_before_restore"
"""Among a study's recruiter options, from a restore until the study is reconciled."""


class OverBudget(QaevalError):
    pass


@dataclass(frozen=True)
class Terms:
    reward: Decimal
    """For one submission."""
    fee: Decimal
    """The marketplace's, on one reward. It is not rounded where the marketplace rounds only totals."""
    bonus_fee_rate: Decimal

    @classmethod
    def of(cls, study: Study) -> "Terms":
        return cls(*(Decimal(study.recruiter_options.get(name, 0)) for name in ("reward", "fee", "bonus_fee_rate")))

    def bonus_fee(self, amount: Decimal) -> Decimal:
        return max(money.rounded(amount * self.bonus_fee_rate), money.CENT)


@dataclass(frozen=True)
class Spending:
    """Fees included."""

    paid: Decimal
    committed: Decimal
    """The most that the study will cost as it stands: every place taken, and every planned bonus sent."""


def spending(study: Study) -> Spending:
    standing = study.ledger.exclude(state=LedgerEntry.State.CANCELLED).order_by()
    # SQLite would add the amounts up as floats.
    entries = list(standing.values_list("kind", "state", "amount", "fee").annotate(Count("pk")))

    def cost(*kinds: str, done: bool = False) -> Decimal:
        return money.total(
            (amount + fee) * number
            for kind, state, amount, fee, number in entries
            if kind in kinds and (not done or state == LedgerEntry.State.DONE)
        )

    places, rewards = cost(*LedgerEntry.PLACES), cost(*LedgerEntry.REWARDS)
    if study.state == Study.State.CLOSED:  # The places that nobody took will stay empty.
        approved = study.ledger.filter(kind=Kind.APPROVE).exclude(state=LedgerEntry.State.CANCELLED)
        live = study.submissions.filter(status__in=Submission.PLACED).exclude(pk__in=approved.values("submission"))
        terms, holding = Terms.of(study), study.assignments.filter(slot__filled=False).count()
        places = min(places, rewards + money.rounded((live.count() + holding) * (terms.reward + terms.fee)))
    return Spending(cost(*LedgerEntry.REWARDS, Kind.BONUS, done=True), max(places, rewards) + cost(Kind.BONUS))


def is_held(study: Study) -> bool:
    return HELD_BUDGET in study.recruiter_options


def is_frozen(study: Study) -> bool:
    """It is on hold, and nobody has given it a budget since. What it seems to owe may have been paid."""
    return is_held(study) and not study.budget


def can_reconcile(study: Study) -> bool:
    """It is on hold, and has a marketplace that can be asked what was paid."""
    return is_held(study) and study.jobs.filter(kind=Job.Kind.SYNC).exists()


def left(study: Study) -> Decimal | None:
    return None if study.budget is None else study.budget - spending(study).committed


def affordable_places(study: Study, wanted: int) -> int:
    terms, room = Terms.of(study), left(study)
    if room is None:
        return wanted
    return max(0, min(wanted, int(room // money.rounded_up(terms.reward + terms.fee))))


def require(study: Study, cost: Decimal) -> None:
    """The study must be locked."""
    if (room := left(study)) is not None and cost > room:
        raise OverBudget(
            f"This would cost {money.text(cost, study.currency)} with fees, and only "
            f"{money.text(max(room, money.ZERO), study.currency)} of the budget is left. Raise the budget first."
        )


def change(study: Study, cap: Decimal, actor: str) -> None:
    with locked(study):
        if cap < (committed := spending(study).committed):
            raise QaevalError(f"The study is already committed to {money.text(committed, study.currency)}.")
        study.budget = cap
        study.save(update_fields=["budget"])
        log(study, f"Set the budget to {money.text(cap, study.currency)}.", actor)
        jobs.sync_soon(study)
