"""The random sample of answers that a person marks, to correct the grader."""

from django.db import models
from django.db.models import Q

from qaeval.models.answers import AnswerGroup
from qaeval.models.study import Study


class Draw(models.Model):
    """One that has been made is never changed or removed."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="draws")
    decisions = models.PositiveIntegerField(help_text="The size of sample that was asked for. 0 for later answers.")
    seed = models.PositiveBigIntegerField(null=True)
    seed_chosen = models.BooleanField(default=False, help_text="By the researcher, and not at random.")
    actor = models.CharField(max_length=200, blank=True)
    made_at = models.DateTimeField(null=True, help_text="Empty while it waits for the grader.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.decisions} with seed {self.seed}"


class Lot(models.Model):
    """A group's place in the draws. It keeps what the grader said beforehand, whatever the grader says later."""

    group = models.OneToOneField(AnswerGroup, models.CASCADE, related_name="lot")
    chance = models.FloatField(help_text="Of being in the sample, after all draws so far.")
    draw = models.ForeignKey(Draw, models.CASCADE, null=True, related_name="lots", help_text="The one that picked it.")
    suggestion = models.FloatField()
    confidence = models.FloatField()
    grader = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(chance__gt=0, chance__lte=1, suggestion__range=(0, 1), confidence__range=(0, 1)),
                name="lot_within_range",
            )
        ]

    def __str__(self) -> str:
        return f"{self.chance:.0%}"
