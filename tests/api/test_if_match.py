import pytest
from rest_framework.test import APIClient

from qaeval.models import AnswerGroup, Study
from qaeval.studies.marking import marking
from tests.support.factories import answer, claim, document_rows, draft, launched, load
from tests.support.tabs import file

pytestmark = pytest.mark.django_db
STUDY = "/api/v1/studies/study/"


@pytest.fixture
def api(admin_user):
    (client := APIClient()).force_authenticate(admin_user)
    return client


def send(api, method, path, body, tag):
    return getattr(api, method)(STUDY + path, body, format="json", headers={"If-Match": tag})


def test_settings_are_refused_after_someone_elses_change_but_not_after_a_workers_submission(api):
    study = launched()
    tag = api.get(STUDY)["ETag"]
    answer(claim(study, "worker"))
    first = send(api, "patch", "", {"notes": "Mine."}, f"W/{tag}")
    late = send(api, "patch", "", {"notes": "Theirs."}, tag)
    assert (first.status_code, late.status_code, late.json()["error"]["code"]) == (200, 412, "stale")
    assert Study.objects.get().notes == "Mine."
    assert [send(api, "patch", "", {"notes": "x"}, tag).status_code for tag in (first["ETag"], "*", "?")] == [
        200,
        200,
        412,
    ]


def test_a_documents_questions_are_not_replaced_unseen(api):
    path = f"documents/{draft().documents.first().pk}/questions/"
    tag, one = api.get(STUDY + path)["ETag"], {"questions": [{"question": "When?", "answer": "today"}]}
    assert [send(api, "put", path, body, tag).status_code for body in (one, {"questions": []})] == [200, 412]
    assert len(api.get(STUDY + path).json()["questions"]) == 1


@pytest.mark.parametrize(("method", "path", "body"), [("post", "launch/", {"via": "link"}), ("delete", "", None)])
def test_any_change_stops_an_action_on_the_whole_study(api, method, path, body):
    draft()
    tag = api.get(STUDY)["ETag"]
    load("study", "documents", document_rows(2))
    assert send(api, method, path, body, tag).status_code == 412 and Study.objects.get().is_draft
    assert send(api, method, path, body, api.get(STUDY)["ETag"]).status_code in (200, 204)


def test_a_mark_that_one_has_not_seen_is_not_replaced(api):
    answer(claim(study := launched(), "worker"), "someone", "red")
    group = AnswerGroup.objects.get(text="someone")
    cards, path = api.get(f"{STUDY}marking/questions/{group.question_id}/"), f"marking/groups/{group.pk}/"
    marking.mark_as_person(study, group, 1, "colleague")
    assert send(api, "put", path, {"mark": 0}, cards["ETag"]).status_code == 412
    refused = api.put(STUDY + path, {"mark": 0, "seen": cards.json()["groups"][0]["seen"]}, format="json")
    assert refused.status_code == 409 and "colleague has just marked this 1" in refused.text


@pytest.mark.django_db(transaction=True)
def test_an_upload_can_be_a_job_that_keeps_its_options(api):
    draft()
    body = {"kind": "summaries", "system": "mine", "file": file("out.txt", "Second.\nFirst.\n")}
    body["order"] = file("order.csv", "id\nd1\nd0\n")
    started = api.post(STUDY + "uploads/jobs/", body, format="multipart")
    job = api.get(started["Location"]).json()
    assert (started.status_code, job["finished"], job["error"], job["result"]["added"]) == (202, True, "", 2)
    assert Study.objects.get().systems.get(name="mine").summaries.get(document__key="d0").sentences == ["First."]
