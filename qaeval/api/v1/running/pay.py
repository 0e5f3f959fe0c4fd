"""Deciding what workers are paid. Each decision is a ledger entry, which the sync job carries out."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

from rest_framework.request import Request
from rest_framework.serializers import BooleanField, CharField, IntegerField, ListField, Serializer

from qaeval.api.base import StudyRoute, operation
from qaeval.api.fields import Amount, Id, Total
from qaeval.api.v1.jobs import StartedSerializer
from qaeval.api.v1.running.workers import ChangedSerializer, WorkersSerializer
from qaeval.models import Job, Submission
from qaeval.recruiters import registry
from qaeval.studies.pay import payments, previews
from qaeval.studies.review import people


class PayingSerializer(WorkersSerializer):
    tasks = ListField(child=Id(), default=list, max_length=1000, help_text="Only the submissions for these tasks.")
    submissions = ListField(child=Id(), default=list, max_length=1000, help_text="Only these, from their balances.")
    preview = BooleanField(default=False, help_text="Only say who would get what.")
    agreed = CharField(
        default="", max_length=64, help_text="A preview's digest. It is refused if it would now do anything else."
    )


class MessageSerializer(PayingSerializer):
    message = CharField(help_text="The workers read it.")


class RejectionSerializer(MessageSerializer):
    category = CharField(
        default="", allow_blank=True, max_length=50, help_text="One of the recruiter's, if it has any."
    )
    exclude = BooleanField(default=False, help_text="Leave the rejected work out of the scores. Otherwise it counts.")


class BonusSerializer(MessageSerializer):
    amount = Amount(help_text="For each worker.")
    occasion = CharField(max_length=32, help_text="Your name for this bonus. A repeat with the same one pays nothing.")


class DecidedSerializer(ChangedSerializer, StartedSerializer):
    pass


class EffectSerializer(Serializer):
    worker = IntegerField(source="entry.submission.worker_id")
    submission = IntegerField(source="entry.submission_id")
    kind = CharField(source="entry.kind")
    had = Total(help_text="What the submission was paid before.")
    amount = Total(source="entry.amount")


class PayPreviewSerializer(Serializer):
    effects = EffectSerializer(many=True)
    cost = Total(help_text="With fees.")
    digest = CharField()


class PaidSerializer(DecidedSerializer):
    preview = PayPreviewSerializer(required=False, help_text="If one was asked for.")


class PaidRoute(StudyRoute):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        payments.require_paid(self.study)

    def submissions(self, workers: list[int]) -> list[Submission]:
        return people.submissions(self.study, workers)

    def decided(self, changed: int = 1) -> dict[str, Any]:
        return {"changed": changed, "jobs": self.study.jobs.filter(kind=Job.Kind.SYNC) if changed else []}

    def pay(
        self, action: Callable[..., int], workers: list[int], choice: dict[str, Any], *terms: Any
    ) -> dict[str, Any]:
        """`choice` has the other fields of a `PayingSerializer`."""
        chosen = people.submissions(self.study, workers, choice.get("tasks", ()), choice.get("submissions", ()))
        act = partial(action, self.study, chosen, *terms, self.actor)
        if choice.get("preview"):
            return self.decided(0) | {"preview": previews.of(self.study, act)}
        return self.decided(previews.carry_out(self.study, act, choice.get("agreed", "")))


class Approve(PaidRoute):
    @operation(body=PayingSerializer, reply=PaidSerializer)
    def post(self, workers: list[int], **choice: Any) -> dict[str, Any]:
        """Pay the whole reward for these workers' submissions that await review, were returned or timed out."""
        return self.pay(payments.approve, workers, choice)


class Reject(PaidRoute):
    @operation(body=RejectionSerializer, reply=PaidSerializer)
    def post(self, workers: list[int], message: str, category: str, **choice: Any) -> dict[str, Any]:
        """Reject these workers' submissions that await review.

        A rejection is final, goes unpaid and harms the worker's record.
        """
        reject = partial(registry.reject, exclude=choice.get("exclude", False))
        return self.pay(reject, workers, choice, message, category)


class AskReturn(PaidRoute):
    @operation(body=MessageSerializer, reply=PaidSerializer)
    def post(self, workers: list[int], message: str, **choice: Any) -> dict[str, Any]:
        """Ask these workers to return their submissions."""
        return self.pay(registry.request_return, workers, choice, message)


class Bonus(PaidRoute):
    @operation(body=BonusSerializer, reply=PaidSerializer)
    def post(self, workers: list[int], message: str, amount: Decimal, occasion: str, **choice: Any) -> dict[str, Any]:
        """Send each of these workers a bonus, on their latest submission."""
        return self.pay(payments.bonus_each, workers, choice, amount, message, occasion)


class PayUnpaid(PaidRoute):
    @operation(body=PayingSerializer, reply=PaidSerializer)
    def post(self, workers: list[int], **choice: Any) -> dict[str, Any]:
        """Pay what these workers are owed for tasks that they did before they timed out or returned the study."""
        return self.pay(payments.pay_unpaid_work, workers, choice)
