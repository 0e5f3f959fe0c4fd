"""The plot of `objectives.judge`'s table."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from qaeval.analysis import figures
from qaeval.analysis.objectives import MEASURES, TOP
from summarizers.objectives.registry import BASELINE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TITLES = {"pearson": "Pearson's r", "spearman": "Spearman's ρ", "ndcg": f"NDCG@{TOP}"}


def render(table: pd.DataFrame, format: str, *, simulated: bool = False) -> bytes:
    return figures.render(partial(_draw, table.dropna(subset="pearson")), format, simulated=simulated)


def _draw(table: pd.DataFrame, figure: "Figure") -> None:
    figure.set_size_inches(7, 1.1 + 0.23 * len(table))
    places, baseline = range(len(table)), table["objective"] == BASELINE
    colours = [figures.OPPOSITE if is_baseline else figures.INK for is_baseline in baseline]
    for measure, axes in zip(MEASURES, figure.subplots(1, len(MEASURES), sharey=True, squeeze=False)[0], strict=True):
        if measure != "ndcg":
            axes.axvline(0, color=figures.MUTED, linewidth=0.6)
        for value in table[measure][baseline]:
            axes.axvline(value, color=figures.OPPOSITE, linewidth=0.8, linestyle=":")
        axes.hlines(places, table[f"{measure}_low"], table[f"{measure}_high"], colours)
        axes.scatter(table[measure], places, 18, colours, zorder=3)
        axes.set_yticks(places, figures.labels(table["objective"], 24))
        axes.set(xlabel=_TITLES[measure], ylim=(max(len(table), 1) - 0.5, -0.5))
        axes.locator_params(axis="x", nbins=4)
