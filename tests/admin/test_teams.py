"""A team's workers stay its own, wherever their data goes."""

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from rest_framework.test import APIClient

from qaeval.errors import QaevalError
from qaeval.models import Answer, Study, Team, Worker
from qaeval.recruiters import registry
from qaeval.studies.core import access, roles
from qaeval.studies.core.roles import Role
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.publishing import exports
from qaeval.studies.review import people
from qaeval.studies.transfer import archive
from tests.support.crowds import BASE
from tests.support.factories import answer, claim, draft, launched, load, table
from tests.support.marked import finished
from tests.support.tabs import Tab, file, researcher

pytestmark = pytest.mark.django_db
REAL_ID = "5f00000000000000000000aa"


@pytest.fixture
def theirs():
    """Ann's study. Eve is in her team, and has no role in it."""
    study = launched("theirs")
    answer(claim(study, REAL_ID), "her own words", "red")
    researcher("ann", study)
    return study


@pytest.fixture
def eve(theirs):
    client = researcher("eve")
    theirs.team.members.add(client.user)
    return client


def copied(theirs, eve, way):
    if way == "archive":
        Tab(eve, "/admin/qaeval/study/import/").press("Import", {"file": file("a.zip", archive.packed(theirs).read())})
        return Study.objects.get(owner=eve.user)
    mine = draft("mine", owner=eve.user)
    published = file("answers.csv", "".join(exports.as_csv(theirs, "answers", exports.View(way == "real ids"))))
    Tab.of(eve, mine, "results").press("Upload answers", {"file": published}).press("Load")
    return mine


def worker_page(client, study):
    return Tab.of(client, study, "workers", people.of(study).get().pk)


@pytest.mark.parametrize("way", ["pseudonyms", "archive", "real ids"])
def test_a_file_reveals_nothing_about_its_workers_and_gives_no_right_over_them(theirs, eve, way):
    mine, person = copied(theirs, eve, way), Worker.objects.get(participations__study=theirs)
    assert mine.team == theirs.team and Answer.objects.of(mine).count() == 2
    seen = str([worker_page(eve, mine).text, table(mine, "answers"), table(mine, "workers", real_ids=True)])
    assert (person.pseudonym if way == "real ids" else REAL_ID) not in seen

    assert "took part in no study of yours" in worker_page(eve, mine).press("Block").text
    worker_page(eve, mine).press("Yes, erase")
    person.refresh_from_db()
    assert (Answer.objects.of(mine).count(), Answer.objects.of(theirs).count()) == (0, 2)
    assert (person.name, person.blocked, person.withdrawn) == (REAL_ID, False, False)
    assert "was erased from another study" in theirs.events.first().text


def test_two_files_do_not_show_whose_pseudonym_it_is(theirs, eve):
    mine = copied(theirs, eve, "real ids")
    load("mine", "answers", table(theirs, "answers"), user=eve.user)
    by_id, by_pseudonym = people.of(mine)
    Tab.of(eve, mine, "workers", by_id.pk).press("Yes, erase")
    assert list(people.of(mine)) == [by_pseudonym]


def test_the_api_gives_no_more_than_the_admin(theirs, eve):
    mine, api = draft("mine", owner=eve.user), APIClient()
    api.force_authenticate(eve.user)
    published = file("answers.csv", "".join(exports.as_csv(theirs, "answers")))
    api.post("/api/v1/studies/mine/uploads/", {"kind": "answers", "file": published}, format="multipart")
    [worker] = api.get("/api/v1/studies/mine/workers/?real_ids=true").json()["results"]
    assert worker["worker"].startswith("worker-")
    assert (
        api.post("/api/v1/studies/mine/workers/block/", {"workers": [worker["id"]]}, format="json").status_code == 400
    )
    assert api.post(f"/api/v1/studies/mine/workers/{worker['id']}/erase/").status_code == 204
    assert (Answer.objects.of(mine).count(), Answer.objects.of(theirs).count()) == (0, 2)


def test_a_withdrawal_is_passed_on_to_the_owners_of_the_other_studies_who_complete_it(theirs, eve):
    mine, ann = launched("mine", owner=eve.user), researcher("ann2", theirs)
    answer(claim(mine, REAL_ID))
    assert "also in 1 other study, whose owners have been told" in worker_page(eve, mine).press("Yes, erase").text
    assert (Answer.objects.of(mine).count(), Answer.objects.of(theirs).count()) == (0, 2)
    with pytest.raises(QaevalError, match="isn't open to you"):
        claim(mine, REAL_ID)

    overview = Tab.of(ann, theirs, "change")
    assert "Erase a worker who withdrew" in overview.text
    Tab(ann, overview.html.select_one("#next-step a")["href"]).press("Yes, erase")
    assert not Answer.objects.exists() and not Worker.objects.filter(name=REAL_ID).exists()
    assert "Erase a worker" not in Tab.of(ann, theirs, "change").text


@pytest.mark.parametrize("way", ["pseudonyms", "archive", "real ids"])
def test_an_administrator_erases_every_copy(theirs, eve, way):
    copied(theirs, eve, way)
    call_command("erase", "theirs", REAL_ID, "--yes")
    assert not Answer.objects.exists() and not Worker.objects.filter(name=REAL_ID).exists()


def test_someone_whom_a_file_brought_in_still_reads_no_document_twice(theirs, eve):
    mine = copied(theirs, eve, "pseudonyms")
    Study.objects.filter(pk=mine.pk).update(exclude_earlier_readers=False)
    registry.launch(mine, "link", {}, "http://testserver")
    answer(task := claim(mine, REAL_ID))
    assert task.document_key == "d1" and claim(mine, REAL_ID) is None


def test_a_clone_from_outside_the_team_is_in_the_cloners_own(theirs, eve):
    outsider = researcher("outsider")
    for client in (outsider, eve):
        roles.give(theirs, client.user.username, Role.COLLABORATOR)
        Tab.of(client, theirs, "change").press("Clone")
    assert Study.objects.get(owner=outsider.user).team == access.team_of(outsider.user) != theirs.team
    assert Study.objects.get(owner=eve.user).team == theirs.team


def test_a_blocklist_names_only_the_workers_whom_its_reader_knows(theirs, eve, prolific):
    mine = draft("mine", owner=eve.user)
    registry.launch(mine, "prolific", {"by_hand": True, "exclude_earlier": True, "endpoint": prolific.endpoint}, BASE)
    api = APIClient()
    api.force_authenticate(eve.user)
    for text in (Tab.of(eve, mine, "change").text, api.get("/api/v1/studies/mine/progress/").text):
        assert REAL_ID not in text and "1 id from colleagues' studies" in text
    roles.give(theirs, "eve", Role.COLLABORATOR)
    assert f"blocklist: {REAL_ID}" in Tab.of(eve, mine, "change").text


def test_a_clones_plan_uses_no_pilot_that_its_owner_has_left():
    pilot, eve = finished("pilot", documents=8), researcher("eve")
    roles.give(pilot, "eve", Role.COLLABORATOR)
    mine = lifecycle.clone(pilot, "mine", owner=eve.user)
    assert "from the pilot pilot" in Tab.of(eve, mine, "launch").text
    roles.give(pilot, "eve", Role.NONE)
    assert "from the pilot" not in Tab(eve, f"{Tab.of(eve, mine, 'launch').url}?pilot={pilot.pk}").text


def test_joining_a_team_takes_effect_for_someone_who_had_their_own():
    eve, root = researcher("eve"), researcher("root", superuser=True)
    own = access.create("first", eve.user).team
    Tab(root, "/admin/qaeval/team/add/").press("Save", {"name": "lab", "members": eve.user.pk})
    assert access.create("second", eve.user).team == Team.objects.get(name="lab") != own


def test_creating_studies_can_be_allowed_and_forbidden_later():
    root, bob = researcher("root", superuser=True), User.objects.create_user("bob", is_staff=True)
    for ticked in ("on", None):
        Tab(root, f"/admin/auth/user/{bob.pk}/change/").press("Save", {"creates_studies": ticked})
        assert roles.may_create(User.objects.get(username="bob")) == bool(ticked)


@pytest.mark.parametrize("role", ["owner", "collaborator"])
def test_a_deactivated_account_gets_no_role(role):
    ann = researcher("ann", study := draft())
    User.objects.create_user("gone", is_staff=True, is_active=False)
    assert "deactivated" in Tab.of(ann, study, "members").press("Give", {"username": "gone", "role": role}).text
    assert Study.objects.get().owner == ann.user and not study.members.exists()
