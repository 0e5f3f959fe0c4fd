"""Rows that live for minutes. They are in the database so that every web process sees them."""

from django.db import models

from qaeval.models.study import Study


class StagedFile(models.Model):
    """An upload, from its preview until it is loaded."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="staged_files")
    actor = models.CharField(max_length=200)
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    options = models.JSONField(default=dict, help_text="How a job is to load it.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Receipt(models.Model):
    """The last thing that was sent from one of the admin's pages, and what came of it."""

    page = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of the user and the page's token.")
    sent = models.CharField(max_length=64, help_text="A keyed hash of the address and the form.")
    result = models.JSONField(null=True, help_text="Where it led, and its messages. Empty while it is under way.")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.page


class Tally(models.Model):
    """How often something that is rate-limited has happened in its current window."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash, so that no address is stored.")
    count = models.PositiveIntegerField(default=0)
    until = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} until {self.until}"
