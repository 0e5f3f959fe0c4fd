"""Objectives as a study's systems, and judged by its scores."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from qaeval.admin.base import page_url
from qaeval.models import Job, Summary
from qaeval.studies.core import jobs
from qaeval.studies.material import generation
from qaeval.studies.results import objectives
from summarizers.objectives import scoring
from tests.support.factories import answer_row, draft, load, parse_csv

pytestmark = pytest.mark.django_db(transaction=True)
TEXTS = {"full": "Mill opened today. Ada runs it.", "half": "Ada runs it.", "poor": "Hello."}
MARKS = {"full": 1, "half": 0.5, "poor": 0, "gold": 1, "no-summary": 0, "theta:rouge1": 1}


def answered(slug="study", documents=2, **more):
    study, keys = draft(slug, documents, systems=0), [f"d{n}" for n in range(documents)]
    load(slug, "summaries", [{"document": d, "system": s, "summary": t} for d in keys for s, t in TEXTS.items()])
    generation.request(study, ["gold", "no-summary", "theta:rouge1"])
    rows = [answer_row(f"{slug}-{s}", s, mark, document=d, system=s, **more) for d in keys for s, mark in MARKS.items()]
    load(slug, "answers", rows)
    study.refresh_from_db()
    return study


def test_a_study_compares_theta_icsi_with_lead_from_the_admin(admin_client):
    study = draft(systems=0)
    page, form = page_url(study, "systems"), {"action": "compose", "objective": "icsi"}
    assert "ilp can&#x27;t optimize js" in admin_client.post(page, form | {"objective": "js", "optimizer": "ilp"}).text
    admin_client.post(page, {"action": "generate", "systems": ["lead"]})
    for words in ("lead", "lead", "4"):
        admin_client.post(page, form | {"words": words})
    words = dict(Summary.objects.filter(document__key="d0").values_list("system__name", "words"))
    assert list(words) == ["lead", "theta:icsi", "theta:icsi@4"]
    assert words["lead"] >= words["theta:icsi"] > words["theta:icsi@4"] == 4
    assert "by ilp within 4 words" in admin_client.get(page_url(study, "summaries")).text

    admin_client.post(page, {"action": "configure", "id": study.systems.get(name="theta:icsi").pk, "words": "1"})
    assert "No sentence fits the word budget of 1" in admin_client.get(page).text


def test_the_tab_leaves_out_the_ends_of_the_scale_unless_asked(admin_client):
    page = page_url(answered(), "objectives")
    shown = admin_client.get(page).text
    assert "3 systems on 2 documents: full, half, poor." in shown
    assert "gold, no-summary, theta:rouge1" in shown
    assert "data:image/svg+xml" in shown
    table = {row["objective"]: row for row in parse_csv(admin_client.get(page + "?download=csv").text)}
    assert (table["js"]["spearman"], table["length"]["system_spearman"], table["js"]["systems"]) == ("1", "1", "3")
    assert {row["systems"] for row in parse_csv(admin_client.get(page + "?with_references&download=csv").text)} == {"6"}
    assert admin_client.get(page + "?download=exe").status_code == 404
    assert not Job.objects.filter(kind=Job.Kind.OBJECTIVES).exists()


def test_a_simulated_studys_downloads_say_so(admin_client):
    page = page_url(answered(documents=1, simulated=True), "objectives")
    plot = admin_client.get(page + "?download=svg")
    assert "Simulated answers" in plot.text
    assert "study-objectives-SIMULATED.svg" in plot["Content-Disposition"]
    assert {row["simulated"] for row in parse_csv(admin_client.get(page + "?download=csv").text)} == {"true"}


def test_a_study_without_marks_is_told_what_the_tab_needs(admin_client):
    page = page_url(draft(), "objectives")
    assert "It needs a document with marked answers" in admin_client.get(page + "?download=csv", follow=True).text
    load("study", "answers", [answer_row("ann", "the miller")])
    assert "It needs a document with marked answers" in admin_client.get(page).text


def test_marks_that_are_all_alike_give_a_table_without_figures(admin_client):
    study = draft(documents=1)
    load("study", "answers", [answer_row(system, "Ada", 1, system=system) for system in ("alphasum", "betasum")])
    shown = admin_client.get(page_url(study, "objectives")).text
    assert "Left out for every objective: 1 document where people" in shown
    assert "data:image/svg+xml" not in shown
    assert admin_client.get(page_url(study, "objectives") + "?download=pdf").content.startswith(b"%PDF")


def test_the_number_of_queries_doesnt_grow_with_the_study():
    def queries(study):
        with CaptureQueriesContext(connection) as captured:
            assert objectives.judge(study).table is not None
        return len(captured)

    small, large = answered("small", 1), answered("large", 4)
    assert queries(small) == queries(large) > queries(small) == queries(large)


def test_a_changed_summary_is_scored_again():
    study = answered(documents=1)
    objectives.judge(study)
    Summary.objects.filter(system__name="poor").update(sentences=["This is now by far the longest of the three."])
    assert objectives.judge(study).table.set_index("objective").loc["length", "spearman"] == pytest.approx(-0.5)


def test_a_large_study_is_scored_by_a_job_that_can_be_tried_again(admin_client, monkeypatch):
    page = page_url(answered(), "objectives")
    monkeypatch.setattr(objectives, "MOST_SUMMARIES_AT_ONCE", 1)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "_send", lambda pk: None)
        for _ in range(2):
            assert "Scoring the summaries" in admin_client.get(page).text
        job = Job.objects.get(kind=Job.Kind.OBJECTIVES, requested=1)
        patch.setattr(scoring, "score", lambda *arguments: 1 / 0)
        jobs.run(job.pk, objectives.run)
    assert "failed: ZeroDivisionError" in admin_client.get(page).text
    assert "NDCG@10" in admin_client.post(page, {"action": "compute"}, follow=True).text
