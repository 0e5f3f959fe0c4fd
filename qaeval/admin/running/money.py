"""What a study has spent, the real hourly rate, and the ledger."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from qaeval import money
from qaeval.admin.merging import MergingForm
from qaeval.admin.running.actions import MarketplacePage
from qaeval.errors import QaevalError
from qaeval.models import Job, LedgerEntry
from qaeval.money import typed_amount
from qaeval.phrases import count
from qaeval.recruiters import reconciling, registry
from qaeval.recruiters.quotes import MINIMUM_HOURLY, RECOMMENDED_HOURLY
from qaeval.studies.core.access import locked
from qaeval.studies.pay import balances, budget, ledger, payments


class BudgetForm(MergingForm):
    budget = forms.CharField(widget=forms.TextInput({"inputmode": "decimal"}))


class Money(MarketplacePage):
    name = "money"

    @cached_property
    def cap(self) -> BudgetForm:
        return BudgetForm(self.posted("budget"), initial={"budget": self.study.budget}, auto_id="%s")

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show() if self.study.currency else redirect(self.url("change"))

    def context(self) -> dict[str, Any]:
        study = self.study
        if not study.currency:
            return {}
        marketplace, entries = registry.paying(study), study.ledger.select_related("submission__worker")
        waiting = [(entry, ledger.choices(study, entry)) for entry in entries.filter(state__in=LedgerEntry.OPEN)]
        return self._rates() | {
            "sign": money.SYMBOLS[study.currency],
            "spending": budget.spending(study),
            "cap": self.cap,
            "owed": balances.outstanding(study),
            "waiting": sorted(waiting, key=lambda pair: pair[0].state != LedgerEntry.State.UNCLEAR)[:100],
            "page": self.paged(entries.order_by("-pk")),
            "marketplace": marketplace,
            "by_hand": not marketplace.syncs(study),
            "to_paste": marketplace.to_paste(study),
            "actions": self.due_actions(on_overview=False),
            "held": budget.can_reconcile(study),
            "reconciling": reconciling.REQUESTED_BY in study.recruiter_options,
            "sync": study.jobs.filter(kind=Job.Kind.SYNC).first(),
        }

    def _rates(self) -> dict[str, Any]:
        study, target = self.study, RECOMMENDED_HOURLY[self.study.currency]
        try:
            target = typed_amount(self.request.GET.get("hourly", str(target)))
        except QaevalError as error:
            messages.error(self.request, str(error))
        rate, amounts = payments.real_rate(study), payments.top_up_amounts(study, target)
        return {
            "rate": rate,
            "median_minutes": rate and rate.median_seconds / 60,
            "minimum": MINIMUM_HOURLY[study.currency],
            "target": target,
            "top_ups": [f"{s.worker}: {money.SYMBOLS[study.currency]}{amount}" for s, amount in amounts.items()],
            "top_up_cost": payments.cost_of_bonuses(study, amounts.values()),
        }

    def do_budget(self) -> None:
        with locked(self.study):
            if edits := self.valid(self.cap).edits():
                budget.change(self.study, typed_amount(edits["budget"]), self.actor)
        messages.success(self.request, "Saved the budget.")

    def do_top_up(self) -> None:
        hourly, cost = (typed_amount(self.request.POST.get(name, "")) for name in ("hourly", "cost"))
        messages.success(
            self.request, f"Sending {count(payments.top_up(self.study, hourly, cost, self.actor), 'top-up')}."
        )

    def do_decide(self) -> None:
        ledger.decide(
            self.study, self.chosen(self.study.ledger.all()), self.request.POST.get("outcome", ""), self.actor
        )

    def do_reconcile(self) -> None:
        reconciling.request(self.study, self.actor)
        messages.success(self.request, "Asking the marketplace what was paid. The study's log will have the result.")
