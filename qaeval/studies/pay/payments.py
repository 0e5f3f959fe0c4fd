"""Deciding what workers are paid. A decision is a ledger entry, which the next sync carries out.

Nothing here reads a mark or an exclusion: a bad summary causes a low score, so pay never depends on one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from statistics import median
from typing import Any

from django.db.models import Count, Q, Sum

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import LedgerEntry, Study, Submission
from qaeval.phrases import count
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log
from qaeval.studies.material import effort
from qaeval.studies.pay import budget, ledger

Kind, State, Status = LedgerEntry.Kind, LedgerEntry.State, Submission.Status
TOP_UP, UNPAID = "top-up", "unpaid work"
_ENOUGH_FOR_A_MEDIAN = 3


def require_paid(study: Study) -> None:
    if not study.currency:
        raise QaevalError(f"{study.slug} wasn't launched on a marketplace, so qaeval pays nobody for it.")


def undecided(study: Study) -> list[Submission]:
    """The submissions that await review, with no approval or rejection on its way."""
    decided = study.ledger.filter(kind__in=(Kind.APPROVE, Kind.REJECT)).exclude(state=State.CANCELLED)
    return list(study.submissions.filter(status=Status.SUBMITTED).exclude(pk__in=decided.values("submission")))


def approve(study: Study, submissions: Iterable[Submission], actor: str) -> int:
    return _decide(study, submissions, Kind.APPROVE, actor, **ledger.price(study, 1))


def reject(study: Study, submissions: Iterable[Submission], message: str, category: str, actor: str) -> int:
    """`Recruiter.check_rejection` holds each marketplace's own conditions."""
    if not message.strip():
        raise QaevalError("Give the reason. The worker will read it.")
    return _decide(study, submissions, Kind.REJECT, actor, message=message.strip(), detail={"category": category})


def request_return(study: Study, submissions: Iterable[Submission], message: str, actor: str) -> int:
    if not message.strip():
        raise QaevalError("Give the reason. The worker will read it.")
    with locked(study):
        waiting = {submission.pk for submission in undecided(study)}
        asked = [s for s in submissions if (s.pk in waiting or s.status == Status.ACTIVE) and not s.return_requested]
        for submission in asked:
            ledger.plan(
                study,
                f"return {submission.pk}",
                Kind.RETURN,
                submission=submission,
                message=message.strip(),
                actor=actor,
            )
        return _sent_off(study, len(asked), "Asked for the return of", actor)


def approve_finished(study: Study) -> None:
    """Approve what needs no person: finished work that passed its checks, unless the study is reviewed by hand.

    An erased worker's submission can't be reviewed any more, so it is approved too.
    """
    by_hand, failed, limit = (
        study.recruiter_options.get("review_by_hand"),
        failed_checks(study),
        checks_to_reject(study),
    )
    returns = study.ledger.filter(kind=Kind.RETURN).exclude(state=State.CANCELLED)
    asked_back = set(returns.values_list("submission", flat=True))
    for submission in undecided(study):
        in_order = (
            submission.finished and submission.pk not in asked_back and failed.get(submission.worker_id, 0) < limit
        )
        if (in_order and not by_hand) or submission.worker_id is None:
            ledger.plan(study, _decision(submission), Kind.APPROVE, submission=submission, **ledger.price(study, 1))


def failed_checks(study: Study) -> dict[int | None, int]:
    return dict(study.assignments.filter(checks_failed__gt=0).values_list("worker").annotate(Sum("checks_failed")))


def checks_to_reject(study: Study) -> int:
    """Prolific's rule, which serves for MTurk too: two failed checks, or one in a study of under five minutes."""
    return 1 if study.recruiter_options.get("minutes", 5) < 5 else 2


def note_status(study: Study, submission: Submission) -> None:
    """Bring the ledger in line with what the marketplace reports, whoever decided it there."""
    kind = {Status.APPROVED: Kind.APPROVE, Status.REJECTED: Kind.REJECT}.get(Status(submission.status))
    if not kind and submission.status not in (Status.RETURNED, Status.TIMED_OUT):
        return
    with locked(study):
        moot = submission.entries.filter(kind__in=(Kind.APPROVE, Kind.REJECT, Kind.RETURN), state__in=LedgerEntry.OPEN)
        moot.exclude(kind=kind or "").update(state=State.CANCELLED, error=f"The submission is {submission.status}.")
        if kind:
            price = ledger.price(study, int(kind == Kind.APPROVE))
            key = _decision(submission)
            if study.ledger.filter(key=key, state=State.DONE).exclude(kind=kind).exists():
                key += " overturned"
            entry = ledger.plan(study, key, kind, submission=submission, actor="marketplace", **price)
            if entry.state != State.DONE:
                ledger.mark_done(entry)


def bonus(study: Study, amounts: Mapping[Submission, Decimal], message: str, occasion: str, actor: str) -> int:
    """All of the bonuses or none. A submission gets one bonus for an `occasion`, however often this is called."""
    if not message.strip():
        raise QaevalError("Say what the bonus is for. The worker will read it.")
    with locked(study):
        given = set(study.ledger.filter(kind=Kind.BONUS).exclude(state=State.CANCELLED).values_list("key", flat=True))
        new = {s: amount for s, amount in amounts.items() if f"{occasion} {s.pk}" not in given and s.worker_id}
        if any(amount < money.CENT or amount != money.rounded(amount) for amount in new.values()):
            raise QaevalError("A bonus is at least 0.01, in whole cents.")
        budget.require(study, cost_of_bonuses(study, new.values()))
        for submission, amount in new.items():
            fields = {"amount": amount, "fee": _bonus_fee(study, amount), "message": message.strip(), "actor": actor}
            ledger.plan(study, f"{occasion} {submission.pk}", Kind.BONUS, submission=submission, **fields)
        total = money.text(money.total(new.values()), study.currency)
        return _sent_off(study, len(new), f"Planned bonuses of {total} in all for", actor)


def bonus_each(
    study: Study, submissions: Iterable[Submission], amount: Decimal, message: str, occasion: str, actor: str
) -> int:
    """One bonus for each worker, on the latest of their submissions that has ended."""
    latest = {s.worker_id: s for s in submissions if s.status != Status.ACTIVE}
    return bonus(study, dict.fromkeys(latest.values(), amount), message, f"bonus {occasion}", actor)


def cost_of_bonuses(study: Study, amounts: Iterable[Decimal]) -> Decimal:
    return money.total(amount + _bonus_fee(study, amount) for amount in amounts)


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
    seconds, added = max(Decimal(median(times)), Decimal(1)), max(_topped_up(study).values(), default=money.ZERO)
    return Rate(len(times), seconds, added, money.rounded((budget.Terms.of(study).reward + added) * 3600 / seconds))


def top_up_amounts(study: Study, hourly: Decimal) -> dict[Submission, Decimal]:
    """What each approved submission still lacks of `hourly` at the median time."""
    if (rate := real_rate(study)) is None:
        return {}
    due, given = (
        money.rounded_up(hourly * rate.median_seconds / 3600) - budget.Terms.of(study).reward,
        _topped_up(study),
    )
    approved = study.submissions.filter(status=Status.APPROVED, finished=True, worker__isnull=False)
    return {s: lacking for s in approved if (lacking := due - given.get(s.pk, money.ZERO)) > 0}


def top_up(study: Study, hourly: Decimal, expected_cost: Decimal, actor: str) -> int:
    """`expected_cost` is the figure that the researcher agreed to."""
    with locked(study):
        amounts = top_up_amounts(study, hourly)
        if amounts and cost_of_bonuses(study, amounts.values()) != expected_cost:
            raise QaevalError("More work has come in, so the cost has changed. Look at it again.")
        message = (
            f"The task took longer than we estimated. This brings it to {money.text(hourly, study.currency)} an hour."
        )
        return bonus(study, amounts, message, f"{TOP_UP} {study.ledger.count()}", actor)


def unpaid_work(study: Study) -> dict[Submission, Decimal]:
    """Submissions that ended without a reward after some tasks were done, each with its share of the reward."""
    ended = study.submissions.filter(status__in=(Status.TIMED_OUT, Status.RETURNED), worker__isnull=False)
    paid = study.ledger.filter(key__startswith=UNPAID).exclude(state=State.CANCELLED).values("submission")
    done = Q(
        worker__assignments__study=study,
        worker__assignments__submitted_at__isnull=False,
        worker__assignments__imported=False,
    )
    with_work = ended.exclude(pk__in=paid).annotate(tasks=Count("worker__assignments", filter=done)).filter(tasks__gt=0)
    reward, bundle = budget.Terms.of(study).reward, effort.planned_tasks(study)
    return {s: min(reward, money.rounded_up(reward * s.tasks / bundle)) for s in with_work}


def pay_unpaid_work(study: Study, submissions: Iterable[Submission], actor: str) -> int:
    owed = unpaid_work(study)
    return bonus(
        study, {s: owed[s] for s in submissions if s in owed}, "For the tasks that you finished.", UNPAID, actor
    )


def _decide(study: Study, submissions: Iterable[Submission], kind: LedgerEntry.Kind, actor: str, **fields: Any) -> int:
    with locked(study):
        chosen = set(submissions).intersection(undecided(study))
        for submission in sorted(chosen, key=lambda submission: submission.pk):
            ledger.plan(study, _decision(submission), kind, submission=submission, actor=actor, **fields)
        return _sent_off(study, len(chosen), "Approved" if kind == Kind.APPROVE else "Rejected", actor)


def _decision(submission: Submission) -> str:
    """Approving and rejecting share a key, so a submission gets only one of them."""
    return f"decision {submission.pk}"


def _sent_off(study: Study, number: int, verb: str, actor: str) -> int:
    if number:
        log(study, f"{verb} {count(number, 'submission')}.", actor)
        jobs.sync_soon(study)
    return number


def _bonus_fee(study: Study, amount: Decimal) -> Decimal:
    return money.rounded_up(amount * budget.Terms.of(study).bonus_fee_rate)


def _topped_up(study: Study) -> dict[int, Decimal]:
    given: dict[int, Decimal] = {}
    top_ups = study.ledger.filter(key__startswith=TOP_UP).exclude(state=State.CANCELLED)
    for submission, amount in top_ups.values_list("submission", "amount"):
        given[submission] = given.get(submission, money.ZERO) + amount
    return given
