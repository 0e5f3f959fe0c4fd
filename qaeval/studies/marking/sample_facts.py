"""What was drawn, how much of it is marked, and how the grader did on it."""

from dataclasses import dataclass

from qaeval.analysis.reliability import Figure, kappa
from qaeval.models import Draw, Study
from qaeval.studies.marking import draws, first_marks


@dataclass(frozen=True)
class SampleFacts:
    draws: list[Draw]
    """Those that a researcher asked for."""
    later_draws: int
    groups: int
    """That had a chance."""
    drawn: int
    least_chance: float
    graders: list[str]
    kappa: Figure
    """Between the grader and a person's first mark, weighted so that the sample stands for all of the `groups`."""

    @property
    def seeds(self) -> list[str]:
        return [str(draw.seed) for draw in self.draws]


def of(study: Study) -> SampleFacts | None:
    """None unless the scores rest on a sample."""
    lots = draws.lots(study)
    if study.marking != Study.Marking.SAMPLE or not (chances := list(lots.values_list("chance", flat=True))):
        return None
    drawn = list(lots.exclude(draw=None).order_by("pk").values_list("group", "suggestion", "chance", "draw__made_at"))
    history, pairs, weights = first_marks.of(group for group, *_ in drawn), [], []
    for group, suggestion, chance, drawn_at in drawn:
        if (marks := history.get(group)) and drawn_at and marks.given_at >= drawn_at:
            pairs.append((suggestion, marks.first))
            weights.append(1 / chance)
    made = study.draws.exclude(made_at=None)
    return SampleFacts(
        list(made.exclude(decisions=0)),
        made.filter(decisions=0).count(),
        len(chances),
        len(drawn),
        min(chances),
        sorted(set(lots.values_list("grader", flat=True))),
        kappa(pairs, weights),
    )
