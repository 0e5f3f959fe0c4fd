"""A study's plots, as SVG or PDF."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from qaeval.analysis import figures, plots
from qaeval.errors import QaevalError
from qaeval.studies.results.findings import Findings


@dataclass(frozen=True)
class Plot:
    description: str
    draw: Callable[[Any, Findings], None]


PLOTS = {
    "scores": Plot("Scores with 95% intervals", lambda figure, found: plots.intervals(figure, found.scores)),
    "length": Plot("Score against summary length", lambda figure, found: plots.against_length(figure, found.scores)),
    "pairs": Plot(
        "Pairwise differences", lambda figure, found: plots.pairwise(figure, found.scores, found.comparisons)
    ),
    "documents": Plot(
        "Documents by systems", lambda figure, found: plots.heat_map(figure, found.scores, found.document_scores)
    ),
}


def render(found: Findings, name: str, format: str = "svg") -> bytes:
    if name not in PLOTS or format not in figures.FORMATS:
        raise QaevalError(f"The plots are {', '.join(PLOTS)}, and their formats {' and '.join(figures.FORMATS)}.")
    remarks = {"Provisional": found.provisional, "Without exclusions": found.without_exclusions}
    remarks["Rests on the grader" if name == "documents" else "Corrected by a marked sample"] = found.rests_on_grader

    def draw(figure: Any) -> None:
        PLOTS[name].draw(figure, found)
        if remark := ". ".join(filter(remarks.get, remarks)):
            figure.supxlabel(remark, color=figures.OPPOSITE, fontsize=8)

    return figures.render(draw, format, simulated=found.study.simulated)
