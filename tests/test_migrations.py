import io

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from qaeval.models import Study, Summary, Worker
from qaeval.studies.core import access, roles
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.marking import marking
from qaeval.studies.publishing import methods
from tests.support import factories, paid
from tests.support.crowds import MTurkCrowd, ProlificCrowd


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run", stdout=(output := io.StringIO()))
    assert output.getvalue() == "No changes detected\n"


@pytest.mark.django_db(transaction=True)
def test_summaries_stored_without_rouge_get_it():
    factories.draft(documents=1, systems=1)
    before = list(Summary.objects.values())
    call_command("migrate", "qaeval", "0001", verbosity=0)
    call_command("migrate", verbosity=0)
    assert list(Summary.objects.values()) == before
    assert before[0]["rouge1"] > 0


@pytest.mark.django_db(transaction=True)
def test_hits_and_approvals_stored_before_the_ledger_enter_it():
    study = factories.launched(documents=1)
    for worker in ("ann", "bob"):
        factories.answer(work := factories.claim(study, worker))
    Study.objects.update(recruiter="mturk", recruiter_options={"reward": "0.30"})
    old = MigrationExecutor(connection).migrate([("qaeval", "0003_typography")]).apps
    hit = old.get_model("qaeval", "Hit").objects.create(document_id=work.document_id, hit_id="3HIT")
    hit.submissions.create(external_id="3WORK", worker_name="bob", status="Approved", assignment_id=work.pk)
    call_command("migrate", verbosity=0)
    assert [
        (row["kind"], row["state"], row["amount"], row["worker"])
        for row in factories.table(study, "ledger", real_ids=True)
    ] == [
        ("publish", "done", "1.20", ""),
        ("approve", "done", "0.30", "bob"),
    ]
    assert len({row["worker"] for row in factories.table(study, "answers")}) == 2


@pytest.mark.django_db(transaction=True)
def test_staff_who_could_edit_every_study_become_its_collaborators(django_user_model):
    study = factories.draft(documents=1)
    editor, other = (django_user_model.objects.create_user(name, is_staff=True) for name in ("editor", "other"))
    editor.user_permissions.add(Permission.objects.get(codename="change_study"))
    call_command("migrate", "qaeval", "0007", verbosity=0)
    call_command("migrate", verbosity=0)
    assert (roles.of(editor, study), roles.of(other, study)) == (roles.Role.COLLABORATOR, roles.Role.NONE)
    assert access.team_of(editor) == study.team


@pytest.mark.django_db(transaction=True)
def test_a_study_launched_earlier_still_says_how_its_workers_were_recruited():
    factories.launched(documents=1)
    Study.objects.update(recruiter="prolific", recruiter_options={})
    call_command("migrate", "qaeval", "0009", verbosity=0)
    call_command("migrate", verbosity=0)
    assert methods.recruitment(Study.objects.get()).startswith("Workers were recruited on Prolific.")


@pytest.mark.django_db(transaction=True)
def test_a_study_that_qaeval_paused_before_it_noted_its_pauses_can_be_resumed(prolific, standin):
    crowds = ProlificCrowd(prolific), MTurkCrowd(standin)
    for crowd in crowds:
        lifecycle.move(study := paid.launch(crowd, slug=crowd.via), "pause", "")
        study.refresh_from_db()
        study.recruiter_options.pop("halt", None)
        study.save()
    call_command("migrate", "qaeval", "0010", verbosity=0)
    call_command("migrate", verbosity=0)
    for crowd in crowds:
        assert crowd.start(1) is None
        lifecycle.move(Study.objects.get(slug=crowd.via), "resume", "")
        assert crowd.start(1)[1].is_task


@pytest.mark.django_db(transaction=True)
def test_workers_whom_a_file_brought_into_a_strangers_study_become_copies(django_user_model):
    ann, eve = (django_user_model.objects.create_user(name) for name in ("ann", "eve"))
    factories.answer(factories.claim(factories.launched("original", owner=ann), "real-id"), "someone", "red")
    for owner in (ann, eve):
        factories.draft(owner.username, owner=owner)
        factories.load(owner.username, "answers", [factories.answer_row("real-id", "someone")])
    call_command("migrate", "qaeval", "0011", verbosity=0)
    call_command("migrate", verbosity=0)
    names = {s.slug: factories.table(s, "workers", real_ids=True)[0]["worker"] for s in Study.objects.all()}
    assert names == {"original": "real-id", "ann": "real-id", "eve": Worker.objects.get(name="real-id").pseudonym}
    assert [marking.progress(study).unmarked for study in Study.objects.all()] == [1, 1, 1]
