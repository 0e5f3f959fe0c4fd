"""What a study has spent, the real hourly rate, and the ledger."""

import re
from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from qaeval import money
from qaeval.admin.base import StudyPage
from qaeval.errors import QaevalError
from qaeval.formats import limits
from qaeval.formats.files.reading import Upload
from qaeval.models import Hit, LedgerEntry
from qaeval.phrases import count
from qaeval.recruiters.mturk.recruiter import delete_hits
from qaeval.recruiters.prolific import export
from qaeval.recruiters.quotes import MINIMUM_HOURLY, RECOMMENDED_HOURLY
from qaeval.studies.pay import budget, ledger, payments


def typed_amount(text: str) -> Decimal:
    if not re.fullmatch(r"\d{1,8}([.,]\d{1,2})?", text.strip()):
        raise QaevalError("Give an amount such as 1.50, with no currency sign.")
    return money.rounded(Decimal(text.strip().replace(",", ".")))


class Money(StudyPage):
    name = "money"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show() if self.study.currency else redirect(self.url("change"))

    def context(self) -> dict[str, Any]:
        study = self.study
        if not study.currency:
            return {}
        entries = study.ledger.select_related("submission__worker")
        waiting = [(entry, ledger.choices(study, entry)) for entry in entries.filter(state__in=LedgerEntry.OPEN)]
        return self._rates() | {
            "sign": money.SYMBOLS[study.currency],
            "spending": budget.spending(study),
            "waiting": sorted(waiting, key=lambda pair: pair[0].state != LedgerEntry.State.UNCLEAR)[:100],
            "page": self.paged(entries.order_by("-pk")),
            "by_hand": study.recruiter_options.get("by_hand"),
            "to_paste": _to_paste([entry for entry, _ in waiting]),
            "has_hits": Hit.objects.filter(document__study=study, deleted=False).exists(),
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
            "top_ups": len(amounts),
            "top_up_cost": payments.cost_of_bonuses(study, amounts.values()),
        }

    def do_budget(self) -> None:
        budget.change(self.study, typed_amount(self.request.POST.get("budget", "")), self.actor)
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

    def do_export(self) -> None:
        if (file := self.request.FILES.get("file")) is None:
            raise QaevalError("Choose a file first.")
        limits.check_size(file.name or "the file", file.size or 0)
        for line in export.load(self.study, Upload(file.name or "the file", file.read()), self.actor):
            messages.success(self.request, line)

    def do_delete_hits(self) -> None:
        delete_hits(self.study, self.actor)
        messages.success(self.request, "The HITs will be deleted at the next sync.")


def _to_paste(entries: list[LedgerEntry]) -> dict[str, str]:
    """In the forms that Prolific's bulk boxes take."""
    due = [(entry.kind, entry.submission.external_id, entry.amount) for entry in entries if entry.submission]
    return {
        "Approve in bulk": ",".join(key for kind, key, _ in due if kind == LedgerEntry.Kind.APPROVE),
        "Bonuses in bulk": "\n".join(f"{key},{amount}" for kind, key, amount in due if kind == LedgerEntry.Kind.BONUS),
    }
