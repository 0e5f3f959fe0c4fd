"""What has been published to Mechanical Turk."""

from django.db import models

from qaeval.models.material import Document
from qaeval.models.study import Halt, random_key


class Hit(models.Model):
    """A HIT for a document. The row is written before the HIT is asked for, so that a retry can find it again.

    A document has a second one only where MTurk won't extend the first.
    """

    document = models.ForeignKey(Document, models.CASCADE, related_name="hits")
    request_token = models.CharField(max_length=64, unique=True, default=random_key)
    hit_id = models.CharField(max_length=64, blank=True, db_index=True)
    deleted = models.BooleanField(default=False)
    halt = models.CharField(max_length=10, choices=Halt, blank=True, default=Halt.NONE)

    def __str__(self) -> str:
        return self.hit_id or "unpublished HIT"
