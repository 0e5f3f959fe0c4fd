"""Reviewing workers. These pages show no system, summary or score, so that decisions are blind to them."""

import secrets
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from qaeval.admin.base import StudyPage
from qaeval.admin.running.money import typed_amount
from qaeval.errors import QaevalError
from qaeval.models import Assignment, Submission, Worker
from qaeval.phrases import count
from qaeval.recruiters import registry
from qaeval.studies.crowd import counting, signals
from qaeval.studies.pay import payments
from qaeval.studies.review import erasure, people


class Workers(StudyPage):
    """All workers, or with an id the one and their tasks. An action applies to the ticked workers, or tasks."""

    name = "workers"

    def context(self) -> dict[str, Any]:
        context = {
            "recruiter": None if self.study.is_draft else registry.of(self.study),
            "occasion": self.request.POST.get("occasion") or secrets.token_hex(8),
            "typed": self.request.POST,
            "ticked": [int(pk) for pk in self.request.POST.getlist("ticked") if pk.isdecimal()],
        }
        if not self.item:
            return context | {"page": Paginator(people.rows(self.study), 100).get_page(self.request.GET.get("page"))}
        worker, flagged = get_object_or_404(people.of(self.study), pk=self.item), signals.of(self.study)
        work = people.work(self.study, [worker.pk]).prefetch_related("answers__question")
        return context | {
            "worker": worker,
            "tasks": [(assignment, flagged.get(assignment.pk, ())) for assignment in work],
            "submissions": self.study.submissions.filter(worker=worker),
        }

    def do_approve(self) -> None:
        self._report("Approving", payments.approve(self.study, self._submissions(), self.actor), "submission")

    def do_reject(self) -> None:
        reason, category = self._typed("message"), self._typed("category")
        number = registry.reject(self.study, self._submissions(), reason, category, self.actor)
        self._report("Rejecting", number, "submission")

    def do_ask_return(self) -> None:
        number = registry.request_return(self.study, self._submissions(), self._typed("message"), self.actor)
        self._report("Asking for the return of", number, "submission")

    def do_bonus(self) -> None:
        """The form's token makes a second click harmless."""
        amount, message, token = typed_amount(self._typed("amount")), self._typed("message"), self._typed("occasion")
        number = payments.bonus_each(self.study, self._submissions(), amount, message, token[:32], self.actor)
        self._report("Sending a bonus to", number, "worker")

    def do_pay_unpaid(self) -> None:
        self._report(
            "Paying by bonus for", payments.pay_unpaid_work(self.study, self._submissions(), self.actor), "submission"
        )

    def do_exclude(self) -> None:
        beyond_lookup = "beyond_lookup" in self.request.POST
        number = counting.exclude(
            self.study, self._work(), self._typed("reason"), self.actor, beyond_lookup=beyond_lookup
        )
        self._report("Excluded", number, "task")

    def do_include(self) -> None:
        self._report("Undid the exclusion of", counting.include_again(self.study, self._work(), self.actor), "task")

    def do_block(self) -> None:
        self._report("Blocked", people.set_blocked(self.study, self._workers(), True, self.actor), "worker")

    def do_unblock(self) -> None:
        self._report("Unblocked", people.set_blocked(self.study, self._workers(), False, self.actor), "worker")

    def do_erase(self) -> HttpResponse:
        erasure.erase(get_object_or_404(people.of(self.study), pk=self.item or 0), self.actor)
        messages.success(self.request, "Erased the worker from all of the team's studies. Their places are open again.")
        return redirect(self.url("workers"))

    def _typed(self, name: str) -> str:
        return self.request.POST.get(name, "").replace("\x00", "").replace("\r\n", "\n")

    def _ticked(self) -> list[int]:
        if not (ticked := self.request.POST.getlist("ticked")):
            raise QaevalError(f"Tick at least one {'task' if self.item else 'worker'}.")
        return [int(pk) if pk.isdecimal() and len(pk) < 18 else 0 for pk in ticked]

    def _worker_ids(self) -> list[int]:
        return [self.item] if self.item else self._ticked()

    def _workers(self) -> QuerySet[Worker]:
        return people.chosen(self.study, self._worker_ids())

    def _work(self) -> QuerySet[Assignment]:
        return people.work(self.study, self._worker_ids(), self._ticked() if self.item else ())

    def _submissions(self) -> list[Submission]:
        return people.submissions(self.study, self._worker_ids())

    def _report(self, verb: str, number: int, noun: str) -> None:
        if number:
            messages.success(self.request, f"{verb} {count(number, noun)}.")
        else:
            messages.warning(self.request, "That applies to none of those, or has been done already.")
