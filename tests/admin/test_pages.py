import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from qaeval.admin.base import page_url
from qaeval.admin.study import PAGES
from qaeval.models import AnswerGroup, Question, Study, Summary
from qaeval.recruiters import registry
from qaeval.studies.core import access
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.lifecycle.steps import next_step
from qaeval.studies.marking import marking
from qaeval.studies.publishing import exports
from tests.support import factories
from tests.support.factories import SYSTEMS, answer, claim, draft, launched, load

pytestmark = pytest.mark.django_db
NAMES = sorted({name for name, _, _ in PAGES} - {"export", "plot", "report", "archive"})


def answered(slug="study", **design):
    study = launched(slug, **design)
    for worker in ("worker-ann", "worker-bob"):
        while task := claim(study, worker):
            answer(task, "<img src=x>", "red")
    return study


@pytest.mark.parametrize("make", [lambda: access.get_or_create("study"), draft, answered])
def test_every_page_opens_at_every_stage(admin_client, make):
    study = make()
    for url in ["/", *(page_url(study, name) for name in NAMES)]:
        page = admin_client.get(url, follow=True)
        assert page.status_code == 200
        assert "<img src=x>" not in page.text or page["Content-Type"].startswith("text/csv")
    for name in exports.TABLES:
        download = admin_client.get(page_url(study, "export", name))
        assert b"".join(download.streaming_content).decode() == "".join(exports.as_csv(study, name))


def test_no_page_opens_without_permission(client, django_user_model):
    study = answered()
    urls = [page_url(study, name) for name in NAMES] + [page_url(study, "export", "answers")]
    assert {client.get(url).url.partition("?")[0] for url in urls} == {"/admin/login/"}
    client.force_login(django_user_model.objects.create_user("staff", is_staff=True))
    assert {client.get(url).status_code for url in urls} == {client.post(url).status_code for url in urls} == {404}


def test_a_page_makes_as_many_queries_for_a_large_study_as_for_a_small_one(admin_client):
    def queries(study, name):
        with CaptureQueriesContext(connection) as captured:
            admin_client.get(page_url(study, name), follow=True)
        return len(captured)

    small, large = answered("small"), answered("large", documents=12, systems=4, exclude_earlier_readers=False)
    assert {name: queries(small, name) for name in NAMES} == {name: queries(large, name) for name in NAMES}


def test_every_page_and_download_of_a_rehearsal_says_simulated(admin_client):
    study = answered()
    Study.objects.update(simulated=True)
    for url in ["/", *(page_url(study, name) for name in NAMES)]:
        assert "simulated" in admin_client.get(url, follow=True).text.lower()
    assert "SIMULATED" in admin_client.get(page_url(study, "export", "scores"))["Content-Disposition"]


def test_the_next_step_follows_the_study():
    study, titles = access.get_or_create("study"), []
    for advance in [
        lambda: load("study", "documents", factories.document_rows(1)),
        lambda: load("study", "questions", factories.question_rows(1)),
        lambda: load("study", "summaries", [{"id": "d0", "system": "s", "summary": ""}]),
        lambda: load("study", "summaries", [{"id": "d0", "system": "s", "summary": "Text."}], replace=True),
        lambda: registry.launch(study, "link", {}, ""),
        lambda: (answer(claim(study, "ann"), "she", "red"), lifecycle.move(study, "pause")),
        lambda: lifecycle.move(study, "close"),
        lambda: marking.mark_as_person(study, AnswerGroup.objects.get(text="she"), 0, "marker"),
        lambda: None,
    ]:
        titles.append(next_step(study).title)
        advance()
    assert titles == [
        "Add documents",
        "Write questions",
        "Choose systems",
        "Mend the study",
        "Review and launch",
        "Collect answers",
        "Resume or close",
        "Mark the answers",
        "Download the scores",
    ]


def test_the_marking_page_names_no_system_and_no_worker(admin_client):
    page = admin_client.get(page_url(answered(), "mark"), follow=True).text
    assert page.count('class="answer"') == 1
    assert not [name for name in (*SYSTEMS, "worker-ann", "worker-bob") if name in page]


def test_a_page_reaches_only_its_own_studys_rows(admin_client):
    answered("other")
    study, group = draft(), AnswerGroup.objects.first()
    assert (
        admin_client.post(page_url(study, "mark"), {"action": "mark", "id": group.pk, "value": "1"}).status_code == 404
    )
    assert admin_client.get(page_url(study, "preview", Summary.objects.order_by("pk").first().pk)).status_code == 404


def test_a_bad_upload_names_the_file_and_row(admin_client):
    file = SimpleUploadedFile("mine.csv", b"id,article,highlights\na,Text.,Gold\nb,,Gold\n")
    study = access.get_or_create("study")
    page = admin_client.post(page_url(study, "documents"), {"action": "upload", "file": file})
    assert "mine.csv, row 3: &quot;article&quot; is empty." in page.text
    assert not study.documents.exists()


def test_the_question_editor_edits_adds_and_removes_and_keeps_typing_after_an_error(admin_client):
    study = draft(documents=1)
    Question.objects.update(origin="model-written")
    kept, removed = Question.objects.all()
    form = {"action": "save", "form-TOTAL_FORMS": 4, "form-INITIAL_FORMS": 2, "form-0-id": kept.pk}
    form |= {"form-0-text": "Who owns it?", "form-0-answer": "Ada", "form-1-id": removed.pk, "form-2-text": "How many?"}
    assert 'value="How many?"' in admin_client.post(page_url(study, "questions"), form).text
    admin_client.post(page_url(study, "questions"), form | {"form-2-answer": "7", "form-2-alternatives": "seven | VII"})
    assert [(q.text, q.accepted, q.origin) for q in Question.objects.all()] == [
        ("Who owns it?", ["Ada"], "model-written, edited"),
        ("How many?", ["7", "seven", "VII"], ""),
    ]


@pytest.mark.django_db(transaction=True)
def test_a_failed_summary_is_shown_with_its_cause_and_can_be_retried(admin_client):
    study = draft(documents=1, systems=0)
    study.documents.update(highlights=[])
    generate = {"action": "generate", "systems": "gold"}
    page = admin_client.post(page_url(study, "systems"), generate, follow=True).text
    assert "gold needs a gold summary" in page
    assert ">Retry<" in page
    study.documents.update(highlights=["Now there is one"])
    assert "Failures" not in admin_client.post(page_url(study, "systems"), generate, follow=True).text
    assert Summary.objects.get().sentences == ["Now there is one"]


def test_amendments_made_on_the_questions_page_show_beside_the_results(admin_client):
    study = answered()
    first, second = study.documents.first().questions.all()
    admin_client.post(page_url(study, "questions"), {"action": "accept", "id": first.pk, "answer": "Ms Ada"})
    admin_client.post(page_url(study, "questions"), {"action": "void", "id": second.pk, "reason": "It misleads."})
    page = admin_client.get(page_url(study, "results")).text
    assert "Accepted &quot;Ms Ada&quot;" in page
    assert "It misleads." in page


def test_a_pasted_document_is_split_into_sentences(admin_client):
    study = access.get_or_create("study")
    form = {"action": "paste", "id": "mill", "article": "It opened. It shut.", "highlights": "Opened\r\nShut"}
    admin_client.post(page_url(study, "documents"), form)
    assert list(study.documents.values_list("sentences", "highlights")) == [
        (["It opened.", "It shut."], ["Opened", "Shut"])
    ]


def test_settings_after_launch_change_the_rubric_and_not_the_design(admin_client):
    study = launched()
    form = {"action": "save", "name": "New", "rubric": "Be strict.", "workers_per_summary": 9, "consent": "Other."}
    assert admin_client.post(page_url(study, "settings"), form).status_code == 302
    stored = Study.objects.get()
    assert (stored.rubric, stored.workers_per_summary, stored.consent) == ("Be strict.", 2, study.consent)


@pytest.mark.django_db(transaction=True)
def test_the_admin_strikes_dropped_words_through_and_a_worker_sees_clean_text(admin_client):
    load("study", "documents", [{"id": "d0", "article": "It rained. Ada <b>sold it.", "highlights": "Ada sold it"}])
    study = Study.objects.get()
    admin_client.post(page_url(study, "systems"), {"action": "generate", "systems": ["lead", "oracle-bow"]})
    bow, lead = (Summary.objects.get(system__name=name) for name in ("oracle-bow", "lead"))
    page = admin_client.get(page_url(study, "summaries")).text
    assert "It rained. <mark>Ada<del> &lt;b&gt;sold</del> it<del>.</del></mark>" in page
    assert "<mark>It rained.</mark>" in admin_client.get(page_url(study, "summaries"), {"system": lead.system_id}).text
    preview = admin_client.get(page_url(study, "preview", bow.pk)).text
    assert ("Ada it" in preview, "sold" in preview) == (True, False)
    assert [(row["system"], row["z"]) for row in factories.table(study, "labels")] == [
        ("lead", "[1, 1]"),
        ("oracle-bow", "[0, 1]"),
    ]


@pytest.mark.django_db(transaction=True)
def test_changing_a_systems_options_generates_it_again(admin_client):
    study = draft(documents=1, systems=0)
    admin_client.post(page_url(study, "systems"), {"action": "generate", "systems": "lead"})
    form = {"action": "configure", "id": study.systems.get().pk}
    page = admin_client.post(page_url(study, "systems"), form | {"sentences": "many"}).text
    assert "must be a whole number" in page
    assert 'value="many"' in page
    for typed, length in [("1", 1), ("", 3)]:
        admin_client.post(page_url(study, "systems"), form | {"sentences": typed})
        assert len(Summary.objects.get().sentences) == length
