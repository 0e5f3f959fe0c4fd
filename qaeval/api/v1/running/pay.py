"""Deciding what workers are paid. Each decision is a ledger entry, which the sync job carries out."""

from decimal import Decimal
from typing import Any

from rest_framework.request import Request
from rest_framework.serializers import CharField

from qaeval.api.base import StudyRoute, operation
from qaeval.api.fields import Amount
from qaeval.api.v1.jobs import StartedSerializer
from qaeval.api.v1.running.workers import ChangedSerializer, WorkersSerializer
from qaeval.models import Job, Submission
from qaeval.recruiters import registry
from qaeval.studies.pay import payments
from qaeval.studies.review import people


class MessageSerializer(WorkersSerializer):
    message = CharField(help_text="The workers read it.")


class RejectionSerializer(MessageSerializer):
    category = CharField(
        default="", allow_blank=True, max_length=50, help_text="One of the recruiter's, if it has any."
    )


class BonusSerializer(MessageSerializer):
    amount = Amount(help_text="For each worker.")
    occasion = CharField(max_length=32, help_text="Your name for this bonus. A repeat with the same one pays nothing.")


class DecidedSerializer(ChangedSerializer, StartedSerializer):
    pass


class PaidRoute(StudyRoute):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        payments.require_paid(self.study)

    def submissions(self, workers: list[int]) -> list[Submission]:
        return people.submissions(self.study, workers)

    def decided(self, changed: int = 1) -> dict[str, Any]:
        return {"changed": changed, "jobs": self.study.jobs.filter(kind=Job.Kind.SYNC) if changed else []}


class Approve(PaidRoute):
    @operation(body=WorkersSerializer, reply=DecidedSerializer)
    def post(self, workers: list[int]) -> dict[str, Any]:
        """Approve these workers' submissions that await review."""
        return self.decided(payments.approve(self.study, self.submissions(workers), self.actor))


class Reject(PaidRoute):
    @operation(body=RejectionSerializer, reply=DecidedSerializer)
    def post(self, workers: list[int], message: str, category: str) -> dict[str, Any]:
        """Reject these workers' submissions that await review.

        A rejection is final, goes unpaid and harms the worker's record.
        """
        return self.decided(registry.reject(self.study, self.submissions(workers), message, category, self.actor))


class AskReturn(PaidRoute):
    @operation(body=MessageSerializer, reply=DecidedSerializer)
    def post(self, workers: list[int], message: str) -> dict[str, Any]:
        """Ask these workers to return their submissions."""
        return self.decided(registry.request_return(self.study, self.submissions(workers), message, self.actor))


class Bonus(PaidRoute):
    @operation(body=BonusSerializer, reply=DecidedSerializer)
    def post(self, workers: list[int], message: str, amount: Decimal, occasion: str) -> dict[str, Any]:
        """Send each of these workers a bonus, on their latest submission."""
        chosen = self.submissions(workers)
        return self.decided(payments.bonus_each(self.study, chosen, amount, message, occasion, self.actor))


class PayUnpaid(PaidRoute):
    @operation(body=WorkersSerializer, reply=DecidedSerializer)
    def post(self, workers: list[int]) -> dict[str, Any]:
        """Pay by bonus for the tasks that these workers did before they timed out or returned the study."""
        return self.decided(payments.pay_unpaid_work(self.study, self.submissions(workers), self.actor))
