"""Entering in the ledger what was bought or paid without qaeval: on the marketplace's site, or after a backup."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import Any

from django.utils import timezone

from qaeval import money
from qaeval.models import Hit, LedgerEntry, Study, Submission
from qaeval.phrases import count
from qaeval.studies.core.access import locked, log, remember
from qaeval.studies.pay import balances, budget, ledger

Kind, State, Status = LedgerEntry.Kind, LedgerEntry.State, Submission.Status
ACTOR = balances.MARKETPLACE
FIRST_REWARD = "first_reward"
"""Among a study's recruiter options, once the reward has changed."""


def enter_places(study: Study, totals: Mapping[Hit | None, int]) -> None:
    """A listing whose own new places are still in doubt is left for later."""
    with locked(study):
        bought = ledger.places_bought(study)
        in_doubt = set(ledger.open_entries(study).filter(kind__in=LedgerEntry.PLACES).values_list("hit", flat=True))
        for hit, total in totals.items():
            key = hit.pk if hit else None
            if key not in in_doubt and (places := total - bought[key]) > 0:
                _enter(study, "places", Kind.EXTEND, hit=hit, places=places, **ledger.price(study, places, hit))
                log(study, f"Found {count(places, 'more place')} on the marketplace.", ACTOR)


def enter_bonuses(study: Study, paid: Mapping[Submission, Sequence[Decimal]]) -> None:
    """What a bonus was for isn't known. It is entered as the one that qaeval would otherwise offer to pay again."""
    with locked(study):
        known: dict[int, Counter[Decimal]] = defaultdict(Counter)
        sent = study.ledger.filter(kind=Kind.BONUS, state__in=(State.SENT, State.UNCLEAR, State.DONE))
        for pk, amount in sent.values_list("submission", "amount"):
            known[pk][amount] += 1
        new = [(s, amount) for s, amounts in paid.items() for amount in (Counter(amounts) - known[s.pk]).elements()]
        for submission, amount in new:
            fee = budget.Terms.of(study).bonus_fee(amount)
            _enter(study, _occasion(submission), Kind.BONUS, submission=submission, amount=amount, fee=fee)
        if new:
            total = money.text(money.total(amount for _, amount in new), study.currency)
            log(study, f"Found {count(len(new), 'bonus', 'bonuses')} of {total} in all on the marketplace.", ACTOR)


def follow_reward(study: Study, reward: Decimal) -> None:
    """The marketplace pays the difference to those whom it has approved already."""
    with locked(study):
        if not (rise := reward - (terms := budget.Terms.of(study)).reward):
            return
        rate, first = terms.fee / terms.reward, study.recruiter_options.get(FIRST_REWARD, str(terms.reward))
        remember(study, reward=str(reward), fee=str(money.exact(reward * rate)), **{FIRST_REWARD: first})
        on_places = rise * ledger.places_bought(study).total()
        _enter(study, "reward", Kind.EXTEND, amount=on_places, fee=money.rounded(on_places * rate))
        for approval in study.ledger.filter(kind=Kind.APPROVE, state=State.DONE).exclude(
            submission__status=Status.PARTLY
        ):
            _adjust(study, approval.submission_id, rise)
        ledger.open_entries(study).filter(kind=Kind.APPROVE).update(**ledger.price(study, 1))
        ledger.cancel(study.ledger.filter(key__startswith=balances.TOP_UP), "The reward changed first.")
        was, now = (money.text(amount, study.currency) for amount in (terms.reward, reward))
        log(study, f"The reward went from {was} to {now} on the marketplace.", ACTOR)


def enter_partial_rewards(study: Study, all_rewards: Decimal) -> None:
    """What partial approvals paid is known only as a total: all rewards, less the whole ones."""
    with locked(study):
        if not (partial := balances.of(study, status=Status.PARTLY)):
            return
        reward = budget.Terms.of(study).reward
        total = all_rewards - reward * study.submissions.filter(status=Status.APPROVED).count()
        if 0 < total < reward * len(partial):
            receivers = [balance for balance in partial if not balance.rewarded] or partial
            lacking = total - money.total(balance.rewarded for balance in partial)
            for balance, amount in zip(receivers, money.split(lacking, len(receivers)), strict=True):
                if amount:
                    _adjust(study, balance.submission.pk, amount)


def match_fees(study: Study, kinds: Collection[str], amount: Decimal, fees: Decimal) -> bool:
    """A fee that is rounded on a total differs by some cents from the sum of its parts. The latest entries take those.

    Says whether the entries of these kinds add up to `amount`, without which nothing is changed.
    """
    with locked(study):
        entries = list(study.ledger.filter(kind__in=kinds, state=State.DONE).exclude(amount=0).order_by("-pk"))
        if money.total(entry.amount for entry in entries) != amount:
            return False
        if entries and (lacking := fees - money.total(entry.fee for entry in entries)):
            for entry, cents in zip(entries, money.split(lacking, len(entries)), strict=True):
                if cents:
                    study.ledger.filter(pk=entry.pk).update(fee=entry.fee + cents)
    return True


def round_fees(study: Study) -> None:
    """For a marketplace that rounds the fee on all rewards together, and hasn't said what it came to."""
    terms = budget.Terms.of(study)
    rewards = study.ledger.filter(kind__in=LedgerEntry.REWARDS, state=State.DONE)
    amount = money.total(rewards.values_list("amount", flat=True))
    match_fees(study, LedgerEntry.REWARDS, amount, money.rounded(amount * terms.fee / terms.reward))


def _occasion(submission: Submission) -> str:
    if submission.hit_id or submission.status not in (Status.ACTIVE, Status.SUBMITTED, *Submission.LEFT):
        return balances.TOP_UP
    return balances.UNPAID if submission.status in Submission.LEFT else balances.UNEXPLAINED


def _adjust(study: Study, submission_id: int | None, amount: Decimal) -> None:
    terms = budget.Terms.of(study)
    fee = money.rounded(amount * terms.fee / terms.reward)
    _enter(study, "reward", Kind.ADJUST, submission_id=submission_id, amount=amount, fee=fee)


def _enter(study: Study, occasion: str, kind: LedgerEntry.Kind, **fields: Any) -> None:
    done = {"state": State.DONE, "settled_at": timezone.now(), "actor": ACTOR, "currency": study.currency}
    study.ledger.create(key=f"{occasion} found {study.ledger.count()}", kind=kind, **done, **fields)
