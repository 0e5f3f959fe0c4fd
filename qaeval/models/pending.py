"""Rows that are written in many short steps, and that nobody sees until the last one."""

import secrets
from typing import TypeVar

from django.db import models
from django.db.models.expressions import RawSQL

Row = TypeVar("Row", bound=models.Model)

HIDDEN_BATCHES = "SELECT id FROM qaeval_pendingwrite"


def new_batch() -> int:
    """Random, since the rows of a finished write keep its id, which a restored database must not hand out again."""
    return 1 + secrets.randbits(62)


class PendingWrite(models.Model):
    """While this row exists, the rows whose `batch` is its id are hidden. Deleting it shows them all at once."""

    id = models.BigIntegerField(primary_key=True, default=new_batch)
    study = models.OneToOneField("qaeval.Study", models.CASCADE, related_name="+")
    until = models.DateTimeField(null=True, help_text="Its writer's lease. Empty once its rows are to be removed.")

    def __str__(self) -> str:
        return f"a write until {self.until}"


class Visible(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().exclude(batch__in=RawSQL(HIDDEN_BATCHES, ()))


class Hideable(models.Model):
    """Its `objects` must be `Visible`. Joins and plain SQL see hidden rows too, and so does `with_hidden`."""

    batch = models.BigIntegerField(default=0, editable=False)

    class Meta:
        abstract = True


def with_hidden(model: type[Row]) -> models.QuerySet[Row]:
    return model._base_manager.all()
