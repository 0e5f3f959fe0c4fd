"""The report: one HTML file with the methods, tables and plots, which needs nothing else to open."""

from django.template.loader import render_to_string

from qaeval.analysis import figures
from qaeval.studies.publishing import methods, plots, sheets
from qaeval.studies.results.findings import Findings

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
"""It has no script, and can load nothing."""


def report(found: Findings) -> str:
    answered = not found.answers.empty
    tables = {name: build(found) for name, build in sheets.SHEETS.items() if answered}
    if answered and found.source_scores["source"].nunique() < 2:
        del tables["source-scores"]
    return render_to_string(
        "studies/report.html",
        {
            "policy": POLICY,
            "study": found.study,
            "found": found,
            "methods": methods.paragraph(found),
            "scores": tables.pop("scores", None),
            "tables": tables.values(),
            "plots": [
                (plot.description, figures.data_url(plots.render(found, name)))
                for name, plot in plots.PLOTS.items()
                if answered
            ],
            "amendments": found.study.events.filter(amendment=True).order_by("pk"),
        },
    )
