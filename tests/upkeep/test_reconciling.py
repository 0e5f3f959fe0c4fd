"""Nothing is published or paid twice across a restore, on both stand-ins."""

from decimal import Decimal

import pytest
from django.core.management import call_command

from qaeval.admin.base import page_url
from qaeval.errors import QaevalError
from qaeval.models import Hit, Study
from qaeval.recruiters import registry
from qaeval.recruiters.mturk.syncing import plan_hit
from qaeval.studies.core import jobs
from qaeval.studies.core.roles import Role
from qaeval.studies.crowd import counting
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.pay import budget, ledger, payments
from qaeval.studies.review import erasure
from tests.api.support import STUDY, caller
from tests.support import paid
from tests.support.crowds import BASE, MTurkCrowd, ProlificCrowd
from tests.support.factories import draft

pytestmark = pytest.mark.django_db(transaction=True)
HOURLY = Decimal(12)


@pytest.fixture(params=["mturk", "prolific"])
def crowd(request):
    kind, server = {"mturk": (MTurkCrowd, "standin"), "prolific": (ProlificCrowd, "prolific")}[request.param]
    return kind(request.getfixturevalue(server))


def launch(crowd):
    study = draft(documents=1, systems=2, workers=2)
    registry.launch(study, crowd.via, {"endpoint": crowd.standin.endpoint, "reward": "0.50", "budget": "20"}, BASE)
    return study


def restore(file, **flags):
    call_command("restore", file, overwrite=True, **flags)
    return Study.objects.get()


def top_up(study):
    return payments.top_up(
        study, HOURLY, payments.cost_of_bonuses(study, payments.top_up_amounts(study, HOURLY).values()), ""
    )


def test_approvals_top_ups_and_places_from_after_the_backup_are_not_paid_for_again(crowd, file):
    study = launch(crowd)
    done = [crowd.work(number) for number in range(3)]
    for work in done:
        crowd.took(work, 300)
    call_command("backup", file)
    registry.request_sync(study)
    counting.exclude(study, study.assignments.filter(worker__name=crowd.name(0)), "A colleague.", "")
    assert top_up(study) == 3
    registry.request_sync(study)
    spent, places = budget.spending(study), crowd.places()

    study = restore(file)
    registry.request_sync(study)
    assert (study.state, crowd.start(9)) == ("paused", None)
    assert top_up(study) == 0
    with pytest.raises(budget.OverBudget):
        payments.bonus_each(study, study.submissions.all(), Decimal(1), "Thank you.", "gift", "")
    call_command("reconcile", "study")
    study.refresh_from_db()
    assert (top_up(study), study.budget, budget.spending(study)) == (0, 20, spent)
    call_command("resume", "study")
    assert [(work.rewards, crowd.bonuses(work)) for work in done] == [(1, [Decimal("0.50")])] * 3
    assert crowd.places() == places == 5
    with pytest.raises(QaevalError, match="nothing to reconcile"):
        call_command("reconcile", "study")


@pytest.mark.parametrize("sent_since", [True, False])
def test_a_planned_bonus_is_looked_up_and_otherwise_left_to_a_person(crowd, file, monkeypatch, sent_since):
    study, work = launch(crowd), crowd.work(1)
    registry.request_sync(study)
    payments.bonus(study, {study.submissions.get(): Decimal("0.25")}, "Thank you.", "first", "")
    registry.request_sync(study)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "sync_soon", lambda study: None)
        payments.bonus(study, {study.submissions.get(): Decimal("0.25")}, "Thank you.", "second", "")
    call_command("backup", file)
    if sent_since:
        registry.request_sync(study)
    study = restore(file)
    call_command("reconcile", "study")
    entry = study.ledger.filter(kind="bonus").last()
    assert (entry.state, len(crowd.bonuses(work))) == (("done", 2) if sent_since else ("unclear", 1))
    if not sent_since:
        ledger.decide(study, entry, "again", "")
    assert crowd.bonuses(work) == [Decimal("0.25")] * 2


def test_a_launch_that_was_only_planned_is_not_published_again(crowd, file, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "enqueue", lambda *_: None)
        study = launch(crowd)
    call_command("backup", file)
    registry.request_sync(study)
    study = restore(file)
    call_command("reconcile", "study")
    call_command("resume", "study")
    assert (len(crowd.listings()), crowd.places(), ledger.open_entries(study).count()) == (1, 4, 0)
    assert crowd.work(1)


def test_a_hit_from_after_the_backup_is_expired_and_counted(standin, file, capsys):
    study = launch(crowd := MTurkCrowd(standin))
    call_command("backup", file)
    plan_hit(study, study.documents.get().pk, 2)
    registry.request_sync(study)
    spent, second = budget.spending(study), Hit.objects.last().hit_id
    study = restore(file)
    call_command("reconcile", "study")
    assert (budget.spending(study), second in capsys.readouterr().out) == (spent, True)
    assert not crowd.market.can_accept(crowd.market.hits[second], "A1")


@pytest.mark.parametrize("door", ["admin", "api"])
def test_the_admin_and_the_api_reconcile_too(crowd, file, client, door):
    api = caller("colleague", study := launch(crowd), Role.COLLABORATOR)
    crowd.work(1)
    registry.request_sync(study)
    call_command("backup", file)
    payments.bonus(study, {study.submissions.get(): Decimal("0.50")}, "Thank you.", "later", "")
    registry.request_sync(study)
    spent, study = budget.spending(study), restore(file)
    client.force_login(api.user)
    assert "Reconcile the payments" in client.get(page_url(study, "change")).text
    money = page_url(study, "money")
    assert 'value="reconcile"' in client.get(money).text
    for refused in (False, True):
        if door == "admin":
            reply = client.post(money, {"action": "reconcile"}, follow=True)
        else:
            reply = api.post(STUDY + "money/reconcile/")
        assert ("nothing to reconcile" in reply.text) == refused
    study.refresh_from_db()
    assert (study.budget, budget.spending(study), study.events.first().actor) == (20, spent, "colleague")
    assert 'value="reconcile"' not in client.get(money).text


def test_a_study_stays_on_hold_until_the_marketplace_answers(prolific, file):
    launch(ProlificCrowd(prolific))
    call_command("backup", file)
    study, prolific.faults.rate = restore(file), 1.0
    with pytest.raises(QaevalError, match="failed"):
        call_command("reconcile", "study")
    assert Study.objects.get().budget == 0
    prolific.faults.rate = 0.0
    registry.request_sync(study)
    assert Study.objects.get().budget == 20


def test_a_planned_move_holds_nothing(standin, file):
    launch(MTurkCrowd(standin))
    call_command("backup", file)
    study = restore(file, nothing_since=True)
    assert (study.state, study.budget) == ("open", 20)


def test_a_study_launched_after_the_backup_is_not_launched_a_second_time(crowd, file):
    draft(documents=1, systems=2, workers=2)
    call_command("backup", file)
    launch(crowd)
    restore(file)
    with pytest.raises(QaevalError, match="launched after the backup that was restored"):
        launch(crowd)
    assert (len(crowd.listings()), Study.objects.get().is_draft) == (1, True)


def test_a_debt_that_the_hold_kept_back_is_paid_once_a_closed_study_is_reconciled(prolific, file):
    study = paid.launch(crowd := ProlificCrowd(prolific))
    work, _ = paid.begin(crowd, 1, 2)
    crowd.market.time_out(work)
    lifecycle.move(study, "close", "")
    call_command("backup", file)
    erasure.erase(restore(file).submissions.get().worker, "")
    assert crowd.market.received(work) == 0
    call_command("reconcile", "study")
    assert crowd.market.received(work) == 67
