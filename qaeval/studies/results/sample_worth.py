"""What a study's sample has bought, and what more decisions would buy. It names no system, so markers may see it."""

from dataclasses import dataclass

from qaeval.analysis import worth
from qaeval.formats.output.typeset import Cell, Sheet
from qaeval.models import Study
from qaeval.phrases import count
from qaeval.studies.core import memos
from qaeval.studies.marking import marking, sample_facts
from qaeval.studies.marking.sample_facts import SampleFacts
from qaeval.studies.results import results


@dataclass(frozen=True)
class Report:
    facts: SampleFacts
    unmarked: int
    worth: worth.Worth | None

    @property
    def kappa(self) -> float | None:
        """The grader's. It is withheld while someone is still marking."""
        return None if self.unmarked or self.facts.kappa.message else self.facts.kappa.value

    @property
    def sentences(self) -> list[str]:
        facts = self.facts
        found = [f"The sample has {facts.drawn:,} of the {count(facts.groups, 'distinct answer')} that need judgement."]
        if self.worth:
            found.append(f"So far it has moved a system's score by {100 * self.worth.moved:.1f} points on average.")
        else:
            found.append(f"What it buys can be told after {worth.FEWEST_MARKS} marks.")
        if self.kappa is not None:
            found.append(f"On this study, the grader's kappa with the marker is {self.kappa:.2f}.")
        return found

    @property
    def lines(self) -> list[str]:
        """All of it, for the terminal."""
        if (sheet := self.sheet) is None:
            return self.sentences
        table = [sheet.columns, *([cell.text for cell in row] for row in sheet.rows)]
        return [*self.sentences, *sheet.notes, *("{:<14}{:>8}{:>10}".format(*row) for row in table)]

    @property
    def sheet(self) -> Sheet | None:
        if self.worth is None:
            return None
        rows = [
            [
                Cell(f"{outlook.decisions:,}" + " so far" * (not place)),
                Cell(f"±{100 * outlook.margin:.1f}"),
                Cell("–" if outlook.wider is None else f"{outlook.wider:.0%}"),
            ]
            for place, outlook in enumerate(self.worth.outlooks)
        ]
        note = (
            "Against marking everything: how many points a typical score may be off, 95% of the time, and how much "
            "wider its interval is."
        )
        return Sheet("What the sample buys", ["Decisions", "Off by", "Wider by"], rows, notes=[note])


def of(study: Study) -> Report | None:
    """None unless the scores rest on a sample."""
    if study.marking != Study.Marking.SAMPLE:
        return None
    study.refresh_from_db(fields=["revision"])
    return memos.recall(study, "sample", lambda: _worked_out(study))


def _worked_out(study: Study) -> Report | None:
    if (facts := sample_facts.of(study)) is None:
        return None
    return Report(facts, marking.progress(study).unmarked, worth.of(results.answer_frame(study)))
