"""Marking, and what comes of it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from qaeval.models import Mark
from qaeval.studies.core.roles import Role
from qaeval.studies.results import objectives
from tests.api.support import STUDY, caller, failure, ok, upload
from tests.support.factories import answer_row, draft, load, parse_csv, table

ANSWERS = [
    answer_row(f"{system}-{document}", text, system=system, document=document)
    for system, text in (("alphasum", "Ada"), ("betasum", "a woman"))
    for document in ("d0", "d1")
]


@pytest.fixture(autouse=True)
def answered(api):
    ok(upload(api, "answers", ANSWERS))


def mark_all(client, mark, round="first"):
    seen = []
    while (page := ok(client.get(STUDY + f"marking/next/?round={round}")))["question"]:
        [group] = [group for group in page["groups"] if not group["marked_by"]]
        ok(client.put(STUDY + f"marking/groups/{group['id']}/", {"mark": mark, "round": round}))
        seen.append(group)
    return seen


def scores(client):
    return {row["system"]: row["score"] for row in ok(client.get(STUDY + "results/"))["scores"]}


def test_results_are_provisional_until_a_marker_has_marked_everything(api, study):
    marker = caller("marker", study, Role.MARKER)
    assert (ok(api.get(STUDY + "results/"))["provisional"], scores(api)["betasum"]) == (True, None)
    assert [row["answer"] for row in ok(api.get(STUDY + "answers/?unmarked=true"))["results"]] == ["a woman"] * 2
    group, _ = mark_all(marker, 0.5)
    assert (scores(api), ok(marker.get(STUDY + "marking/"))["unmarked"]) == ({"alphasum": 1, "betasum": 0.5}, 0)
    assert set(Mark.objects.filter(source="person").values_list("marker", flat=True)) == {"marker"}
    assert "1, 0.5 or 0" in failure(marker.put(STUDY + f"marking/groups/{group['id']}/", {"mark": 0.7}))[2]
    ok(marker.put(STUDY + f"marking/groups/{group['id']}/", {"mark": None}))
    assert ok(api.get(STUDY + "results/"))["provisional"]


def test_a_second_marker_is_blind_to_the_first_and_changes_nothing_until_it_is_settled(api, study):
    first, second = (caller(name, study, Role.MARKER) for name in ("first", "second"))
    mark_all(first, 0)
    assert (mark_all(first, 1, "second"), [group["mark"] for group in mark_all(second, 1, "second")]) == (
        [],
        [None] * 2,
    )
    assert (scores(api)["betasum"], ok(api.get(STUDY + "marking/"))["agreement"]["unsettled"]) == (0, 2)
    assert mark_all(api, 0.5, "settling")[0]["disagreement"] == {"first": 0, "second": 1}
    assert scores(api)["betasum"] == 0.5


def test_suggestions_and_a_large_studys_objectives_come_as_jobs(api, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(objectives, "MOST_SUMMARIES_AT_ONCE", 0)
    with django_capture_on_commit_callbacks(execute=True):
        ok(api.post(STUDY + "suggest/"), 202)
        mark_all(api, 0)
        assert ok(api.get(STUDY + "objectives/"), 202)["objectives"] == []
        assert "has not finished" in failure(api.get(STUDY + "objectives.csv"))[2]
    assert [(job["finished"], job["error"]) for job in ok(api.get(STUDY + "jobs/"))["results"]] == [(True, "")] * 2
    assert ok(api.get(STUDY + "marking/"))["unsuggested"] == 0
    names = [row["objective"] for row in ok(api.get(STUDY + "objectives/"))["objectives"]]
    assert [row["objective"] for row in parse_csv(api.get(STUDY + "objectives.csv").getvalue().decode())] == names != []


def test_an_export_streams_what_the_command_writes_whatever_the_client_accepts(api, study):
    for query, view in (("", {}), ("?real_ids=true", {"real_ids": True})):
        reply = api.get(STUDY + f"exports/answers.csv{query}", HTTP_ACCEPT="text/csv")
        rows = parse_csv(b"".join(reply.streaming_content).decode())
        assert (rows, rows[0]["worker"] == "alphasum-d0") == (table(study, "answers", **view), bool(view))
    assert b"\\begin{tabular}" in api.get(STUDY + "exports/scores.tex").getvalue()
    assert "Choose from: scores" in failure(api.get(STUDY + "exports/secrets.csv"))[2]


def test_plots_and_the_report_come_as_named_files(api):
    for route, kind in (("plots/scores.pdf", "application/pdf"), ("report.html", "text/html; charset=utf-8")):
        reply = api.get(STUDY + route + "?without_exclusions=true")
        name = "study-" + route.removeprefix("plots/").replace(".", "-without-exclusions.")
        assert (reply["Content-Type"], reply["Content-Disposition"]) == (kind, f'attachment; filename="{name}"')
    assert "alphasum" in reply.text


def test_an_archive_comes_back_as_a_study_of_the_importers_own(api):
    mark_all(api, 0.5)
    packed = api.get(STUDY + "archive.zip").getvalue()

    def send(client):
        form = {"file": SimpleUploadedFile("a.zip", packed), "slug": "back"}
        return client.post("/api/v1/archives/", form, format="multipart")

    assert failure(send(caller("guest")))[0] == 403
    other = caller("other", creates=True)
    assert ok(send(other), 201)["study"]["role"] == "owner"
    rows = ok(other.get("/api/v1/studies/back/results/scores/"))["results"]
    assert {row["system"]: row["score"] for row in rows} == scores(api)


def test_a_plan_never_draws_on_a_pilot_that_the_user_cannot_see(api):
    draft("theirs")
    load("theirs", "answers", [answer_row("someone", "Ada")])
    assert failure(api.get(STUDY + "plan/?pilot=theirs"))[0] == 404
    assert [ok(api.get(STUDY + f"plan/{query}"))["pilot"] for query in ("", "?pilot=")] == ["study", None]
    assert ok(api.get(STUDY + "plan/?documents=500"))["options"][-1]["documents"] == 500
