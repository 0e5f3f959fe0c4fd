"""Long actions hold the lock only in short steps, and are all or nothing to anyone who looks between them."""

import io
import json
import zipfile
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Upload
from qaeval.models import Answer, Assignment, Job, Mark, PendingWrite, Study, Worker
from qaeval.models.pending import with_hidden
from qaeval.recruiters import registry
from qaeval.studies.core import pacing, purging
from qaeval.studies.crowd import counting, progress
from qaeval.studies.lifecycle import configuration, lifecycle
from qaeval.studies.marking import marking_facts
from qaeval.studies.publishing import exports
from qaeval.studies.review import erasure, people
from qaeval.studies.transfer import archive, background, loading
from tests.support import factories
from tests.support.factories import answer, answer_row, claim, draft, launched, load, table
from tests.support.marked import finished
from tests.support.tabs import Tab, file, researcher

pytestmark = pytest.mark.django_db
ROWS = [answer_row(f"w{n}", ["Ada", f"no {n}"][n % 2], n % 2, document=f"d{n // 4}") for n in range(8)]


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(pacing, "ROWS", 3)


@pytest.fixture
def before_each_step(monkeypatch):
    @contextmanager
    def watching(look):
        step, busy = pacing.Pace.step, []

        def watched(pace):
            if not busy:
                busy.append(True)
                look()
                busy.clear()
            return step(pace)

        with monkeypatch.context() as patch:
            patch.setattr(pacing.Pace, "step", watched)
            yield

    return watching


def all_that_shows(study):
    packed = zipfile.ZipFile(archive.packed(study))
    return [
        {name: table(study, name) for name in exports.TABLES if name not in exports.FROM_MARKS or name == "scores"},
        {name: packed.read(name) for name in packed.namelist()},
        [people.rows(study), progress.totals(study), marking_facts.savings(study)],
    ]


def row_counts():
    tables = apps.get_app_config("qaeval").get_models()
    return {model.__name__: with_hidden(model).count() for model in tables if model is not Job}


def upload(rows):
    return Upload("rows.jsonl", "\n".join(map(json.dumps, rows)).encode())


@contextmanager
def killed_at(step, monkeypatch):
    """Nothing clears up, and then the lease runs out."""

    def report(done, total):
        if done >= step:
            raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(purging, "purge", lambda *arguments: None)
        yield report
    PendingWrite.objects.update(until=timezone.now() - timedelta(seconds=1))


@pytest.mark.parametrize("state", [draft, launched])
def test_nothing_of_a_load_shows_before_its_last_step(state, before_each_step):
    study = state()
    load("study", "answers", ROWS[:2])
    before, looks = all_that_shows(study), []
    more = [*(row | {"mark": 0.5} for row in ROWS), answer_row("w0", "red", question="What colour is it?")]
    more += [answer_row("w9", "Ada", system="new")] * study.is_draft
    with before_each_step(lambda: looks.append(all_that_shows(study) == before)):
        outcome = load("study", "answers", more)
    assert len(looks) >= 5 and all(looks)
    assert (outcome.added, outcome.changed) == (len(more) - 2, 2) and len(table(study, "answers")) == len(more)


@pytest.mark.parametrize("next_comes", ["a worker's sweep", "another load", "an edit"])
def test_a_killed_load_shows_nothing_and_is_cleared_away(next_comes, monkeypatch, django_capture_on_commit_callbacks):
    study = draft()
    before, counts = all_that_shows(study), row_counts()
    with killed_at(6, monkeypatch) as report:
        load("study", "answers", [row | {"system": "new"} for row in ROWS], report=report)
    assert with_hidden(Answer).count() == 6 and all_that_shows(study) == before
    if next_comes == "another load":
        assert load("study", "answers", ROWS).added == with_hidden(Answer).count() == 8
        return
    with django_capture_on_commit_callbacks(execute=True):
        purging.request_due() if next_comes != "an edit" else configuration.change(study, {"default_sentences": 2})
    assert row_counts() | {"Event": 0} == counts | {"Event": 0}


def test_workers_go_on_during_a_load_that_then_fails(before_each_step):
    study, texts = launched(), iter(["no 1", "no 3"])

    def work():
        if with_hidden(Answer).exists() and (text := next(texts, None)):
            answer(claim(study, text, document=study.documents.first()), text, "red")
            if text == "no 3":
                purging.give_up(study.pk, even_if_live=True)

    with before_each_step(work), pytest.raises(QaevalError, match="Nothing was loaded"):
        load("study", "answers", ROWS)
    assert [row["answer"] for row in table(study, "answers")] == ["no 1", "red", "no 3", "red"]
    assert with_hidden(Assignment).count() == Worker.objects.count() == 2


def test_the_material_cannot_change_under_a_load(before_each_step):
    study, refusals = draft(), []

    def meddle():
        for change in (lambda: load("study", "documents", factories.document_rows(3)), launch):
            with pytest.raises(QaevalError, match="being loaded") as refusal:
                change()
            refusals.append(refusal)

    def launch():
        registry.launch(Study.objects.get(), "link", {}, "http://testserver")

    with before_each_step(meddle):
        load("study", "answers", ROWS)
    assert refusals and Answer.objects.of(study).count() == 8


@pytest.mark.parametrize("moment", [0, 3])
def test_a_load_never_brings_back_someone_who_is_erased_meanwhile(moment, before_each_step):
    answer(claim(launched("other"), "w0"))
    draft()

    def erase():
        if with_hidden(Answer).count() >= 2 + moment and (worker := Worker.objects.filter(name="w0").first()):
            erasure.erase(worker, "researcher")

    with before_each_step(erase), pytest.raises(QaevalError, match="othing was loaded"):
        load("study", "answers", ROWS)
    assert not with_hidden(Answer).exists()


def test_a_new_study_is_unseen_until_it_is_whole_and_a_killed_one_frees_its_name(before_each_step, monkeypatch):
    study, seen = finished(), set()
    packed = archive.packed(study).read()
    with killed_at(7, monkeypatch) as report:
        archive.unpack(io.BytesIO(packed), "a.zip", "imported", report=report)
    with before_each_step(lambda: seen.add(Study.objects.count())):
        archive.unpack(io.BytesIO(packed), "a.zip", "imported")
    with before_each_step(lambda: seen.add(Study.objects.count() - 1)):
        lifecycle.clone(study)
    assert seen == {1} and Study.objects.count() == 3


def test_a_deleted_study_is_gone_before_its_rows_are(before_each_step):
    draft("kept")
    counts, study, seen = row_counts(), draft(), []
    load("study", "answers", ROWS)
    people.rows(study), marking_facts.savings(study)
    with before_each_step(lambda: seen.append(Study.objects.filter(slug="study").exists())):
        configuration.delete(study)
    assert len(seen) > 10 and not any(seen) and row_counts() == counts


def writes(queries):
    return [q["sql"] for q in queries if q["sql"].split()[0] not in ("SELECT", "DECLARE") or "FOR NO KEY" in q["sql"]]


def test_previews_and_the_archive_take_no_lock():
    study = draft()
    files = {
        "documents": factories.document_rows(3),
        "questions": factories.question_rows(1),
        "summaries": factories.summary_rows(2, 3),
        "answers": ROWS,
    }
    with CaptureQueriesContext(connection) as queries:
        for kind, rows in files.items():
            loading.preview("study", kind, upload(rows), replace=kind != "answers")
        assert loading.preview("new", "documents", upload(files["documents"])).outcome.added == 3
        archive.packed(study).close()
    assert writes(queries) == []


def test_excluding_and_launching_take_no_more_statements_in_a_larger_study():
    def statements(documents):
        study = draft(slug := f"study{documents}", documents=documents, typography="uniform")
        load(slug, "answers", [answer_row(slug, "Ada", document=f"d{n}") for n in range(documents)])
        with CaptureQueriesContext(connection) as queries:
            registry.launch(study, "link", {}, "http://testserver")
            assert counting.exclude(study, study.assignments.all(), "Nonsense.", "researcher") == documents
        return len(queries)

    assert statements(12) == statements(2)


@pytest.mark.django_db(transaction=True)
def test_a_large_upload_is_a_job_that_shows_its_result(monkeypatch):
    monkeypatch.setattr(background, "LARGE", 100)
    ann = researcher("ann", study := draft())
    loaded = (
        Tab.of(ann, study, "results").press("Upload", {"file": file("a.jsonl", upload(ROWS).content)}).press("Load")
    )
    job = study.jobs.get(kind="load")
    assert "Answers: 8 added." in loaded.text and (job.done, job.total) == (8, 8) and not study.staged_files.exists()

    page, packed = Tab(ann, "/admin/qaeval/study/import/"), archive.packed(study).read()
    assert "Nothing was loaded. a.zip" in page.press("Import", {"file": file("a.zip", packed[:-40])}).text
    imported = page.press("Import", {"file": file("a.zip", packed)})
    assert "Imported a.zip as study-2." in imported.text and Mark.objects.filter(answer__isnull=False).count() == 16
    assert "Imported" not in Tab(researcher("bob"), imported.url).text
