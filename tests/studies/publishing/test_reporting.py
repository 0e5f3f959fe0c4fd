"""What goes into a paper: tables, plots, the report and the plan."""

import re

import pytest
from bs4 import BeautifulSoup
from defusedxml import ElementTree
from django.core.management import call_command

from qaeval.admin.base import page_url
from qaeval.models import AnswerGroup, Study
from qaeval.recruiters import planner
from qaeval.studies.marking import marking
from qaeval.studies.publishing import exports, methods, paper, plots
from qaeval.studies.results.findings import Findings
from tests.support.factories import draft, parse_csv, table
from tests.support.marked import finished

pytestmark = pytest.mark.django_db
AWKWARD = r"[a]_$x$ & 5% \input{b} <i>|#~^--`"


@pytest.fixture
def study():
    study = finished()
    study.systems.filter(name="gammasum").update(name=AWKWARD)
    return study


def text(study, name, format):
    return "".join(exports.as_text(study, name, format))


def test_comparisons_come_in_the_documented_columns(study, capsys):
    call_command("export", "study", "comparisons")
    rows = parse_csv(capsys.readouterr().out)
    assert list(rows[0])[:5] == ["system_a", "system_b", "difference", "p", "p_adjusted"]
    scores = {row["system"]: float(row["score"]) for row in table(study, "scores")}
    assert len(rows) == 3
    for row in rows:
        assert float(row["difference"]) == pytest.approx(scores[row["system_a"]] - scores[row["system_b"]])
        assert 0 < float(row["p"]) <= float(row["p_adjusted"]) <= 1


def test_the_signature_follows_the_marks_and_not_the_row_ids(study):
    before = Findings(study).signature
    assert re.fullmatch(r"qaeval:[\d.]+\|content:\w{12}\|workers:6\|marking:people\|exclusions:1\|seed:0", before)
    twin = finished("twin", exclude_earlier_readers=False)
    twin.systems.filter(name="gammasum").update(name=AWKWARD)
    assert Findings(twin).signature == before
    for name in exports.FROM_MARKS:
        assert {row["signature"] for row in table(study, name)} <= {before}
    assert before in text(study, "answers", "markdown")
    marking.mark_as_person(study, AnswerGroup.objects.earliest("pk"), 0.5, "first")
    assert Findings(study).signature != before


def test_a_systems_name_stays_text_in_markdown_and_latex(study):
    rows = [line for line in text(study, "scores", "markdown").splitlines() if line.startswith("|")]
    assert len({len(re.findall(r"(?<!\\)\|", row)) for row in rows}) == 1
    assert r"| \[a\]\_\$x\$ \& 5% \\input{b} \<i\>\|\#\~^--\` |" in rows[-1]
    latex = text(study, "scores", "latex")
    assert r"{[}a{]}\_\$x\$ \& 5\% \textbackslash{}input\{b\} \textless{}i\textgreater{}\textbar{}\#" in latex
    assert "Excluded: 1 task" in latex


def test_the_report_needs_no_other_file_and_states_the_facts(study):
    page = BeautifulSoup(paper.report(Findings(study)), "html.parser")
    assert not page.select("script, link, a, i")
    assert [image["src"][:19] for image in page.select("img")] == ["data:image/svg+xml;"] * 4
    assert AWKWARD in page.select_one("table").text
    for fact in [
        "3 systems",
        "6 workers gave 53 answers, with 1 to 2 on each summary",
        "through a web link. [State what they were paid.]",
        "The median task took",
        'excluded 1 task (1 for "too fast")',
        "by 1 person",
        "Cohen's kappa",
        "Krippendorff's alpha",
    ]:
        assert fact in page.select_one("#methods").text


def test_a_rehearsals_plots_and_methods_say_simulated(study, tmp_path):
    Study.objects.update(simulated=True)
    call_command("plot", "study", "scores", tmp_path / "p.pdf")
    assert (tmp_path / "p.pdf").read_bytes().startswith(b"%PDF")
    found = Findings(Study.objects.get())
    svg = plots.render(found, "pairs")
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    assert b"Simulated answers" in svg
    assert methods.paragraph(found).startswith("SIMULATED")


def test_correlations_leave_out_the_gold_summary_unless_asked(study):
    study.systems.filter(name="alphasum").update(name="gold")
    assert {(row["systems"], row["pearson"]) for row in table(study, "correlations")} == {("2", "")}
    assert {row["systems"] for row in table(study, "correlations", with_references=True)} == {"3"}


def test_sources_are_scored_apart(study):
    study.documents.filter(key__in=["d0", "d1", "d2"]).update(source="cnn")
    rows = [row for row in table(study, "source-scores") if row["system"] == "alphasum"]
    assert [(row["source"], row["documents"], bool(row["ci_low"])) for row in rows] == [
        ("", "2", False),
        ("cnn", "3", True),
    ]


def test_each_number_on_the_results_page_leads_to_its_answers(study, admin_client):
    page = BeautifulSoup(admin_client.get(page_url(study, "results")).text, "html.parser")

    def behind(link):
        return BeautifulSoup(admin_client.get(link["href"]).text, "html.parser")

    last = page.select("#scores tbody tr")[-1].select("a")
    assert len(behind(last[0]).select(".evidence tbody tr")) == int(last[2].text)
    assert len(behind(page.select_one("#matrix a")).select(".evidence tbody tr")) > 30
    cell = page.select("#heat-map td a")[1]
    marks = [float(mark.text) for mark in behind(cell).select(".evidence td.number")]
    assert round(100 * sum(marks) / len(marks)) == int(cell.text)


def test_the_plan_uses_a_pilot_if_there_is_one_and_says_so(study, capsys):
    planned = draft("planned", documents=20, workers=5)
    assumed = planner.forecast(planned)
    own, more_workers, more_documents, *_ = assumed.options
    assert own.detectable > more_workers.detectable > more_documents.detectable
    assert (own.tasks, more_documents.tasks) == (200, 400)
    assert own.cost < more_documents.cost <= more_workers.cost
    assert "assumptions" in assumed.basis
    call_command("plan", "planned", "--documents", "33")
    printed = capsys.readouterr()
    assert "from the pilot study" in printed.err
    assert float(parse_csv(printed.out)[0]["detectable"]) != pytest.approx(own.detectable)
    assert parse_csv(printed.out)[-1]["documents"] == "33"
    assert "lacks them" in planner.forecast(planned, planned).basis


@pytest.mark.parametrize(
    ("documents", "advice"),
    [(10, "More documents would help"), (500, "More people would help, and more documents wouldn't")],
)
def test_the_planner_says_when_more_people_would_help_and_more_documents_would_not(documents, advice):
    forecast = planner.forecast(draft(documents=documents, workers=5))
    by_design = {(o.documents, o.people): o.detectable for o in forecast.options if o.workers == 5}
    assert forecast.advice.startswith(advice)
    assert (by_design[documents, 20] < by_design[2 * documents, 10]) == ("people" in advice)
