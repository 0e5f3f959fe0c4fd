"""What a marketplace has reported, and every call that publishes or pays."""

from decimal import Decimal

from django.db import models

from qaeval.models.crowd import Assignment, Worker
from qaeval.models.mturk import Hit
from qaeval.models.study import Study


class Submission(models.Model):
    """The unit that a marketplace pays for: a Prolific submission with its bundle, or an MTurk assignment."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        SUBMITTED = "submitted", "Awaiting review"
        APPROVED = "approved"
        PARTLY = "partly", "Partly approved"
        REJECTED = "rejected"
        RETURNED = "returned"
        TIMED_OUT = "timed out"
        OTHER = "other"

    PLACED = (Status.ACTIVE, Status.SUBMITTED, Status.APPROVED, Status.PARTLY)
    """These take up one of the places that were bought."""
    LEFT = (Status.RETURNED, Status.TIMED_OUT, Status.OTHER)
    """These ended with no decision and no reward."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="submissions")
    external_id = models.CharField(max_length=80)
    worker = models.ForeignKey(
        Worker, models.PROTECT, null=True, related_name="submissions", help_text="Empty once erased."
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    finished = models.BooleanField(default=False, help_text="The work that it stands for is stored here.")
    erased_tasks = models.PositiveIntegerField(default=0, help_text="Done and then erased, so still to be paid for.")
    return_requested = models.BooleanField(default=False)
    seconds = models.PositiveIntegerField(null=True, help_text="How long it took, by the marketplace's clock.")
    hit = models.ForeignKey(Hit, models.CASCADE, null=True, related_name="reports")
    assignment = models.OneToOneField(Assignment, models.SET_NULL, null=True, related_name="submission")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "external_id"], name="one_row_per_submission")]

    def __str__(self) -> str:
        return f"submission {self.pk}"


class LedgerEntry(models.Model):
    """Written before the call is made. It names nobody: people are reached only through `submission`."""

    class Kind(models.TextChoices):
        PREPARE = "prepare"
        PUBLISH = "publish"
        EXTEND = "extend"
        APPROVE = "approve"
        REJECT = "reject"
        RETURN = "return", "Request a return"
        BONUS = "bonus"
        DELETE = "delete"
        ADJUST = "adjust", "Adjust a reward"
        MESSAGE = "message"

    class State(models.TextChoices):
        PLANNED = "planned"
        SENT = "sent", "Sent, not confirmed"
        UNCLEAR = "unclear", "Needs a person"
        DONE = "done"
        CANCELLED = "cancelled"

    OPEN = (State.PLANNED, State.SENT, State.UNCLEAR)
    PLACES = (Kind.PUBLISH, Kind.EXTEND)
    REWARDS = (Kind.APPROVE, Kind.ADJUST)

    study = models.ForeignKey(Study, models.CASCADE, related_name="ledger")
    key = models.CharField(max_length=100, help_text="Names the intention, so that it can't be planned twice.")
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.PLANNED)
    submission = models.ForeignKey(Submission, models.RESTRICT, null=True, related_name="entries")
    hit = models.ForeignKey(Hit, models.RESTRICT, null=True, related_name="entries")
    places = models.PositiveIntegerField(default=0)
    amount = models.DecimalField(max_digits=12, decimal_places=2, default=Decimal(0))
    fee = models.DecimalField(max_digits=12, decimal_places=2, default=Decimal(0))
    currency = models.CharField(max_length=3)
    message = models.TextField(blank=True, help_text="What the worker is told.")
    detail = models.JSONField(default=dict, help_text="What else the call, or looking it up, needs.")
    external_id = models.CharField(max_length=80, blank=True)
    error = models.TextField(blank=True)
    actor = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)
    settled_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "ledger entries"
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="rule_8_one_entry_per_intention")]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def cost(self) -> Decimal:
        return self.amount + self.fee
