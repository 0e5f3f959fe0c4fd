"""Who marked what, how much work that saved, and how well the markers agreed."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q
from django.db.models.functions import Coalesce

from qaeval.analysis.reliability import Figure, kappa
from qaeval.models import Answer, MarkSource, Study
from qaeval.studies.marking import marking, suggestions

PROMISED_AGREEMENT = 0.95
"""With people, of the marks that the grader calls settled."""


@dataclass(frozen=True)
class Savings:
    answers: int
    distinct: int
    by_rules: int
    by_model: int
    """Like `by_rules`, distinct answers that no person has marked or has to."""

    @property
    def by_grouping(self) -> int:
        return self.answers - self.distinct

    @property
    def left(self) -> int:
        return self.distinct - self.by_rules - self.by_model

    @property
    def percent(self) -> float:
        return 100 * (1 - self.left / self.answers) if self.answers else 0.0


@dataclass(frozen=True)
class Audit:
    drawn: int
    checked: int
    agreed: int

    @property
    def percent(self) -> float | None:
        return 100 * self.agreed / self.checked if self.checked else None

    @property
    def falls_short(self) -> bool:
        return self.agreed < PROMISED_AGREEMENT * self.checked


@dataclass(frozen=True)
class Agreement:
    """Between the first and the second marker, before any settling."""

    kappa: Figure
    differed: int
    unsettled: int


def savings(study: Study) -> Savings:
    spared = Q(person_mark=None, audited=False)
    counts = marking.groups(study).aggregate(
        distinct=Count("pk"),
        by_rules=Count("pk", filter=spared & Q(automatic_mark__source=MarkSource.RULE)),
        by_model=Count("pk", filter=spared & Q(automatic_mark__source=MarkSource.MODEL) & suggestions.STANDING),
    )
    return Savings(Answer.objects.of(study).to_mark().count(), **counts)


def audit(study: Study) -> Audit:
    drawn = marking.groups(study).filter(suggestions.STANDING, audited=True)
    agreed = Count("pk", filter=Q(person_mark__value=F("automatic_mark__value")))
    return Audit(**drawn.aggregate(drawn=Count("pk"), checked=Count("person_mark"), agreed=agreed))


def agreement(study: Study) -> Agreement:
    twice = marking.groups(study).filter(person_mark__isnull=False, second_mark__isnull=False)
    first = twice.annotate(
        value=Coalesce("disputed_mark__value", "person_mark__value"),
        marker=Coalesce("disputed_mark__marker", "person_mark__marker"),
    )
    pairs: list[Any] = list(first.exclude(marker=F("second_mark__marker")).values_list("value", "second_mark__value"))
    return Agreement(kappa(pairs), sum(a != b for a, b in pairs), twice.filter(marking.DISAGREED).count())
