"""The real hourly rate, and what each submission lacks of a better one."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from statistics import median

from qaeval import money
from qaeval.models import Study, Submission
from qaeval.studies.pay import balances, budget

Status = Submission.Status
_ENOUGH_FOR_A_MEDIAN = 3


@dataclass(frozen=True)
class Rate:
    submissions: int
    median_seconds: Decimal
    topped_up: Decimal
    """The most that top-ups have added to one reward."""
    hourly: Decimal


def real_rate(study: Study) -> Rate | None:
    """The hourly rate at the median time, as marketplaces judge it. None until there are a few submissions."""
    done = study.submissions.filter(
        status__in=(Status.SUBMITTED, Status.APPROVED), finished=True, seconds__isnull=False
    )
    if len(times := [seconds or 0 for seconds in done.values_list("seconds", flat=True)]) < _ENOUGH_FOR_A_MEDIAN:
        return None
    added, seconds = _topped_up(study), max(Decimal(median(times)), Decimal(1))
    return Rate(len(times), seconds, added, money.rounded((budget.Terms.of(study).reward + added) * 3600 / seconds))


def _topped_up(study: Study) -> Decimal:
    """A bonus from the site may be one person's tip, so those count only as far as every rewarded person has one."""
    rewarded = study.submissions.filter(status=Status.APPROVED, finished=True)
    top_ups = study.ledger.filter(key__startswith=balances.TOP_UP, kind=balances.Kind.BONUS, submission__in=rewarded)
    sums, chosen = defaultdict[int, Decimal](Decimal), set()
    for pk, amount, actor in top_ups.exclude(state=balances.State.CANCELLED).values_list(
        "submission", "amount", "actor"
    ):
        sums[pk] += amount
        chosen |= {pk} if actor != balances.MARKETPLACE else set()
    least = min(sums.values()) if sums and len(sums) == rewarded.count() else money.ZERO
    return max((sums[pk] for pk in chosen), default=least)


def top_up_amounts(study: Study, hourly: Decimal) -> dict[Submission, Decimal]:
    """What each paid submission still lacks of `hourly` at the median time. Part of a bundle gets its part."""
    if (rate := real_rate(study)) is None:
        return {}
    due, amounts = money.rounded_up(hourly * rate.median_seconds / 3600), {}
    for balance in balances.of(study) if due > budget.Terms.of(study).reward else balances.unsettled(study):
        submission, had = balance.submission, balance.paid + balance.under_way - balance.gifts
        is_paid = submission.status == Status.APPROVED or (balance.shares and not balance.decision)
        reachable = submission.worker_id and not (submission.hit and submission.hit.deleted)
        if is_paid and reachable and balance.owed <= 0 and (lacking := balance.part_of(due) - had) > 0:
            amounts[submission] = lacking
    return amounts
