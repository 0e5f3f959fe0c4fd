"""Making the ledger agree with what Prolific says that a study has cost."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from qaeval import money
from qaeval.models import LedgerEntry, Study
from qaeval.recruiters.prolific import calls, listing
from qaeval.recruiters.prolific.client import Client, Json, amount_of
from qaeval.studies.core.access import remember
from qaeval.studies.pay import budget, ledger, outside
from qaeval.studies.pay.reports import Recorder, Report

Kind, State = LedgerEntry.Kind, LedgerEntry.State


@dataclass(frozen=True)
class _Total:
    amount: Decimal
    fees: Decimal
    """With VAT."""

    @classmethod
    def of(cls, part: Json) -> "_Total":
        amount, fees, tax = (amount_of(part[name]["amount"]) for name in ("rewards", "fees", "tax"))
        return cls(amount, fees + tax)


def follow(study: Study, prolific: Client, reports: Iterable[Report]) -> None:
    """Enter bonuses and partial approvals from Prolific's site, and round the fees as it does."""
    try:
        cost = prolific.get(f"studies/{listing.remote_id(study)}/cost/")
        rewards, bonuses = _Total.of(cost["rewards"]), _Total.of(cost["bonuses"])
    except (ledger.Refused, ledger.Unknown, KeyError):
        if budget.is_frozen(study):  # What is about to be paid may have been paid since the backup.
            _find_bonuses(study, prolific, reports)
        return outside.round_fees(study)
    sent = study.ledger.filter(kind=Kind.BONUS, state__in=(State.SENT, State.UNCLEAR, State.DONE))
    in_doubt, done = (
        money.total(entries.values_list("amount", flat=True)) for entries in (sent, sent.filter(state=State.DONE))
    )
    # Finding a bonus takes a request for each submission, so the same difference is looked into only once.
    difference = f"{bonuses.amount} {done} {in_doubt}"
    if bonuses.amount != done and difference != study.recruiter_options.get("bonuses_checked"):
        _find_bonuses(study, prolific, reports)
        remember(study, bonuses_checked=difference)
    outside.match_fees(study, [Kind.BONUS], bonuses.amount, bonuses.fees)
    outside.enter_partial_rewards(study, rewards.amount)
    if not outside.match_fees(study, LedgerEntry.REWARDS, rewards.amount, rewards.fees):
        outside.round_fees(study)


def _find_bonuses(study: Study, prolific: Client, reports: Iterable[Report]) -> None:
    recorder = Recorder(study)
    known = {report.external_id: submission for report in reports if (submission := recorder.known(report.external_id))}
    outside.enter_bonuses(study, {submission: calls.bonuses_of(prolific, key) for key, submission in known.items()})
