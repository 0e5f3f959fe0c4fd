"""What has been published to, and reported by, Mechanical Turk."""

from django.db import models

from qaeval.models.crowd import Assignment
from qaeval.models.material import Document
from qaeval.models.study import random_key


class Hit(models.Model):
    """A document's HIT. The row is written before the HIT is asked for, so that a retry can find it again."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="hit")
    request_token = models.CharField(max_length=64, unique=True, default=random_key)
    requested_at = models.DateTimeField(null=True)
    hit_id = models.CharField(max_length=64, blank=True, db_index=True)

    def __str__(self) -> str:
        return self.hit_id or "unpublished HIT"


class HitSubmission(models.Model):
    """An assignment as MTurk reports it. `assignment` is empty if no answers of ours belong to it."""

    hit = models.ForeignKey(Hit, models.CASCADE, related_name="submissions")
    external_id = models.CharField(max_length=64)
    worker_name = models.CharField(max_length=64)
    status = models.CharField(max_length=20)
    assignment = models.OneToOneField(Assignment, models.RESTRICT, null=True, related_name="hit_submission")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["hit", "external_id"], name="submission_ids_differ")]

    def __str__(self) -> str:
        return self.external_id
