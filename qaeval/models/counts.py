"""Counts that are kept for each document, so that a page needn't read a whole study. No printed result uses them."""

from django.db import models

from qaeval.models.crowd import Worker
from qaeval.models.material import Document, Question
from qaeval.models.study import Study


class Change(models.Model):
    """A document's counts are out of date."""

    class Topic(models.TextChoices):
        MARKING = "marking"
        SIGNALS = "signals"

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(Document, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    topic = models.CharField(max_length=10, choices=Topic)

    class Meta:
        indexes = [models.Index(fields=["study", "topic", "document"], name="changes_of_a_study")]

    def __str__(self) -> str:
        return f"{self.topic} of document {self.document_id}"


class GroupCount(models.Model):
    """How many of a question's groups of answers stand alike in the marking."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    question = models.ForeignKey(Question, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    standing = models.CharField(max_length=16, help_text="A hash of `facts`, which is quicker to group by.")
    facts = models.JSONField()
    groups = models.PositiveIntegerField()
    answers = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["study", "standing", "question", "groups", "answers"], name="group_counts")]

    def __str__(self) -> str:
        return f"{self.groups} of {self.facts}"


class Flag(models.Model):
    """A signal on one of a worker's tasks."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20)

    class Meta:
        indexes = [models.Index(fields=["study", "worker", "kind"], name="flags_of_a_study")]

    def __str__(self) -> str:
        return self.kind
