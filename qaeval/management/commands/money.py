from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django.core.management.base import CommandParser

from qaeval import money
from qaeval.errors import Missing, QaevalError
from qaeval.management import base, steps
from qaeval.models import Study
from qaeval.phrases import quoted
from qaeval.recruiters import registry
from qaeval.studies.core import access
from qaeval.studies.pay import balances, budget, ledger, payments


class Command(base.Command):
    help = "Say what a study has paid and owes. Set its budget, top pay up, or decide a ledger entry."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        step = parser.add_mutually_exclusive_group()
        step.add_argument("--budget", metavar="AMOUNT", help="with fees")
        step.add_argument("--top-up", metavar="HOURLY", help="bring every paid submission to this much an hour")
        step.add_argument("--decide", nargs=2, metavar=("ENTRY", "OUTCOME"), help="done, again or cancelled")
        parser.add_argument("--yes", action="store_true", help="agree to the top-ups without being asked")

    def handle(self, *args: Any, **options: Any) -> None:
        payments.require_paid(study := access.get(options["study"]))
        if options["budget"] is not None:
            budget.change(study, money.typed_amount(options["budget"]), base.ACTOR)
        elif options["top_up"] is not None:
            self._top_up(study, money.typed_amount(options["top_up"]), options)
        elif options["decide"]:
            _decide(study, *options["decide"])
        if any(options[name] for name in ("budget", "top_up", "decide")):
            self.say(*steps.carry_out_payments(study))
        print(*_figures(study), *_waiting(study), sep="\n")

    def _top_up(self, study: Study, hourly: Decimal, options: dict[str, Any]) -> None:
        if not (amounts := payments.top_up_amounts(study, hourly)):
            self.say("Nobody lacks anything of that rate, or there aren't three submissions to tell by.")
            return
        self.say(*(f"{s.worker and s.worker.name}: {money.text(due, study.currency)}" for s, due in amounts.items()))
        cost = payments.cost_of_bonuses(study, amounts.values())
        if not self.agrees(f"Pay {money.text(cost, study.currency)} with fees?", options):
            raise QaevalError(f"Nothing was paid. To agree to {money.text(cost, study.currency)} with fees, add --yes.")
        payments.top_up(study, hourly, cost, base.ACTOR)


def _decide(study: Study, number: str, outcome: str) -> None:
    if (entry := {str(entry.pk): entry for entry in ledger.open_entries(study)}.get(number)) is None:
        raise Missing(f"No ledger entry {quoted(number)} is waiting.")
    if outcome not in (choices := ledger.choices(study, entry)):
        raise QaevalError(f"Entry {number} takes {' or '.join(choices) or 'no decision'}.")
    ledger.decide(study, entry, outcome, base.ACTOR)


def _figures(study: Study) -> list[str]:
    spending, rate = budget.spending(study), payments.real_rate(study)
    figures = {
        "Paid, with fees": spending.paid,
        "Owed to workers": balances.outstanding(study),
        "Committed": spending.committed,
        "Budget": study.budget,
        "Real hourly rate": rate.hourly if rate else None,
    }
    return [f"{name}: {money.text(amount, study.currency)}" for name, amount in figures.items() if amount is not None]


def _waiting(study: Study) -> Iterator[str]:
    for entry in ledger.open_entries(study):
        what = f"{entry.get_kind_display()} {money.text(entry.amount, entry.currency)}"
        whose = f", submission {entry.submission.external_id}" if entry.submission else ""
        choices = " or ".join(ledger.choices(study, entry))
        advice = f"{entry.error} {f'--decide takes {choices}.' if choices else ''}".strip()
        yield f"Entry {entry.pk}: {what}{whose}. {entry.get_state_display()}. {advice}".strip()
    for title, text in registry.paying(study).to_paste(study).items():
        if text:
            yield f"{title}:\n{text}"
