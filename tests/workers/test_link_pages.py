from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.test import Client

from qaeval.models import Answer, Assignment, Participation, Study, Worker
from qaeval.recruiters import registry
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.results import caveats
from qaeval.workers import tokens
from tests.support.factories import SYSTEMS, launched, table
from tests.support.pages import RIGHT, visit

pytestmark = pytest.mark.django_db


def link(study, worker=""):
    return registry.of(study).worker_url(study, "") + (f"?worker={worker}" if worker else "")


def test_a_worker_goes_from_consent_through_every_document_to_a_code():
    study = launched(consent="Our own consent.", instructions="Our own instructions.")
    consent = visit(link(study, "ann"))
    assert "Our own consent." in consent.text
    assert "Our own instructions." in consent.text
    assert not Worker.objects.exists()
    first = visit(consent.url, {})
    second = visit(first.url, RIGHT)
    assert second.summary != first.summary
    done = visit(second.url, {"unsaid-1": "on", "answer-2": "red"})
    assert done.html.select_one("#code").text == table(study, "workers")[0]["code"]
    assert [(row["mark"], row["not_stated"]) for row in table(study, "answers")][2:] == [("0", "true"), ("1", "false")]


def test_a_task_page_is_small_frameable_and_tells_nothing_that_it_must_not():
    study = launched(name="alphasum against betasum")
    study.documents.first().questions.update(answer="GOLDANSWER")
    page = visit(link(study, "ann"), {})
    for secret in (*SYSTEMS, "GOLDANSWER", "Visitors came", "opens red mill"):
        assert secret not in page.text + page.url + str(page.headers)
    assert "X-Frame-Options" not in page.headers
    assert not page.cookies
    assets = [tag.get("href") or tag["src"] for tag in page.html.select("link[rel=stylesheet], script")]
    sizes = [Path(finders.find(url.removeprefix("/static/"))).stat().st_size for url in assets]
    assert len(page.content) + sum(sizes) < 30_000


@pytest.mark.parametrize("second", [{}, {"answer-2": "red", "unsaid-2": "on"}, {"answer-2": "x" * 1001}])
def test_typed_text_survives_a_validation_error_and_a_reload(second):
    task = visit(link(launched(), "ann"), {})
    refused = visit(task.url, {"answer-1": '"><b>Ada', **second})
    assert [field["name"] for field in refused.html.select("[aria-invalid]")] == ["answer-2"]
    for page in (refused, visit(task.url)):
        assert page.html.select_one("#answer-1")["value"] == '"><b>Ada'
    assert not Answer.objects.exists()


def test_a_draft_can_be_saved_without_javascript():
    task = visit(link(launched(), "ann"), {})
    saved = visit(task.url, {**RIGHT, "then": "save"})
    assert saved.html.select_one("#answer-2")["value"] == "red"
    assert not Answer.objects.exists()


def test_a_second_submit_changes_nothing_and_leads_to_the_same_next_task():
    task = visit(link(launched(documents=3), "ann"), {})
    first, second = visit(task.url, RIGHT), visit(task.url, {"answer-1": "Bob", "answer-2": "blue"})
    assert first.url == second.url
    assert ({answer.text for answer in Answer.objects.all()}, Assignment.objects.count()) == ({"Ada", "red"}, 2)


def test_any_script_is_stored_as_typed():
    texts = {"answer-1": " 👩‍👩‍👧 東京 ", "answer-2": "مرحبا नमस्ते <script>"}
    visit(visit(link(launched(), "ann"), {}).url, texts)
    assert [answer.text for answer in Answer.objects.order_by("pk")] == list(texts.values())


def test_a_worker_can_stop_early_and_carry_on_later():
    study = launched()
    stopped = visit(visit(link(study, "ann"), {}).url, {**RIGHT, "then": "stop"})
    assert stopped.html.select_one("#code")
    assert Assignment.objects.count() == 1
    assert visit(visit(link(study, "ann")).url, {}).summary


def test_a_token_that_is_altered_or_meant_for_something_else_opens_nothing():
    task = visit(link(launched(), "ann"), {})
    pk = Assignment.objects.get().pk
    for url in (task.url[:-3] + "xx/", f"/w/link/task/{tokens.sign('status', pk)}/", task.url.replace("link", "mturk")):
        assert visit(url).status_code == 404


def test_an_anonymous_worker_is_one_worker_and_the_tables_say_what_that_means():
    study = launched()
    visitor = {"visitor": visit(link(study)).html.select_one("[name=visitor]")["value"]}
    task = visit(link(study), visitor)
    assert visit(link(study), visitor).url == task.url
    visit(task.url, RIGHT)
    assert caveats.ANONYMOUS in table(study, "scores")[0]["notes"]


def test_a_browser_that_keeps_cookies_stays_the_same_anonymous_worker():
    study, browser = launched(), Client()
    task = browser.post(link(study)).url
    assert browser.get(link(study)).url == task


def test_a_study_can_insist_on_an_id_and_refuses_an_unfilled_placeholder():
    study = launched(options={"require_id": True})
    assert visit(link(study)).html.select_one("input#worker")
    assert visit(link(study), {}).status_code == visit(link(study, "{{%PID%}}")).status_code == 400
    assert visit(link(study), {"worker": " ann "}).summary
    assert Participation.objects.get().worker.name == "ann"


def test_newcomers_are_told_when_the_study_is_full_paused_or_closed():
    study = launched(documents=1, systems=1, workers=1)
    visit(link(study, "ann"), {})
    assert visit(link(study, "bob")).heading == "There is no work left"
    for action, heading in [("pause", "This study is paused"), ("close", "This study has ended")]:
        lifecycle.move(study, action)
        assert visit(link(study, "bob")).heading == visit(link(study, "bob"), {}).heading == heading


def test_people_cannot_enter_a_rehearsal_nor_the_simulated_crowd_a_real_study():
    study = launched()
    headers = {tokens.REHEARSAL_HEADER: tokens.rehearsal_pass(study)}
    assert visit(link(study, "robot"), {}, headers=headers).status_code == 404
    Study.objects.update(simulated=True)
    assert visit(link(study, "ann"), {}).status_code == 404
    assert "Simulated" in visit(link(study, "robot"), {}, headers=headers).text
