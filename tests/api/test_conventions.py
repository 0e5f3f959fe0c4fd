"""What all routes share: errors, paging, throttling, query counts, labels, and the schema."""

import pytest
from bs4 import BeautifulSoup
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from qaeval.models import Study, Tally
from qaeval.recruiters import registry
from qaeval.studies.core.roles import Role
from qaeval.studies.lifecycle import checks
from tests.api.support import STUDY, caller, failure, filled, ids_in, ok, operations
from tests.support.crowds import BASE
from tests.support.factories import draft

READS = [address for method, address in operations() if method == "get"]


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"{", 400, "malformed"),
        (b"[]", 400, "malformed"),
        (b"\xff\xfe\xfd", 400, "malformed"),
        (b'{"notes": NaN}', 400, "malformed"),
        (b'{"notes": "a\\u0000"}', 400, "malformed"),
        (b'{"\\ud800": 1}', 400, "malformed"),
        (b'{"task_minutes": 1e999}', 400, "invalid"),
        (b'{"tasks_per_worker": 99999999999999999999}', 400, "invalid"),
        (b'{"state": "open"}', 400, "invalid"),
        pytest.param(b"[" * 100_000, 400, "malformed", id="deep"),
        pytest.param(b'{"task_minutes": ' + b"9" * 5000 + b"}", 400, "malformed", id="long number"),
        pytest.param(b" " * 100_001, 413, "too_large", id="large"),
    ],
)
def test_a_bad_body_gets_the_one_error_shape(api, settings, body, status, code):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100_000
    assert failure(api.patch(STUDY, body, content_type="application/json"))[:2] == (status, code)


def test_every_other_failure_has_that_shape_too(api, monkeypatch):
    assert failure(api.post("/api/v2/"))[:2] == failure(api.get(STUDY[:-1]))[:2] == (404, "not_found")
    assert failure(api.get(STUDY + f"jobs/{10**30}/"))[:2] == (404, "not_found")
    assert failure(api.put(STUDY + "log/"))[:2] == failure(api.post("/api/schema/"))[:2] == (405, "method_not_allowed")
    assert failure(api.post("/api/docs/"))[0] == 405
    assert failure(api.patch(STUDY, "x", content_type="text/plain"))[:2] == (415, "unsupported_media_type")
    assert failure(api.post(STUDY + "pause/")) == (400, "refused", "study is a draft, so it can't pause.")
    monkeypatch.setattr(checks, "problems", lambda study: {}["secret"])
    crashed = api.get(STUDY + "checks/")
    assert (failure(crashed)[:2], "secret" in crashed.text) == ((500, "server_error"), False)


def test_a_wrong_field_is_named_by_its_path(api, study):
    questions = [{"question": "Who?", "answer": "Ada"}, {"question": "Why?"}]
    reply = api.put(STUDY + f"documents/{study.documents.first().pk}/questions/", {"questions": questions})
    assert reply.json()["error"]["details"] == {"questions.1.answer": ["This field is required."]}


def test_following_next_gives_every_row_once(api):
    address, found = STUDY + "questions/?page_size=3", []
    while address:
        page = ok(api.get(address))
        address, found = page["next"], [*found, [row["id"] for row in page["results"]]]
    assert ([len(ids) for ids in found], len({*found[0], *found[1]}), page["count"]) == ([3, 1], 4, 4)


def test_a_user_over_the_limit_is_told_when_to_come_back_and_slows_nobody_else(api, settings):
    settings.QAEVAL_API_REQUESTS_PER_MINUTE = 2
    *_, last = replies = [api.get(STUDY) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert (failure(last)[1], 0 < int(last["Retry-After"]) <= 60) == ("throttled", True)
    ok(caller("other").get("/api/v1/me/"))
    Tally.objects.update(until=Study.objects.get().created_at)
    ok(api.get(STUDY))


def test_no_route_makes_more_queries_for_a_larger_study(paid, crowd):
    api = caller("colleague", paid, Role.COLLABORATOR)

    def queries(study):
        counts, ids = {}, ids_in(study)
        for address in READS:
            with CaptureQueriesContext(connection) as captured:
                reply = api.get(filled(address, study.slug, ids))
                assert (reply.status_code, bool(reply.getvalue())) == (200, True), address
            counts[address] = len(captured)
        return counts

    api.get("/api/v1/me/")
    small, large = queries(paid), draft("large", documents=4, systems=3, workers=2)
    large.members.create(user=api.user, role="collaborator")
    registry.launch(large, "prolific", {"endpoint": crowd.standin.endpoint, "review_by_hand": True}, BASE)
    for number in range(10, 16):
        crowd.work(number, {"answer-1": "Ada", "answer-2": f"shade {number}"})
    registry.request_sync(large)
    assert {address: count for address, count in queries(large).items() if count > small[address]} == {}


def test_every_reply_about_a_simulated_study_says_so(paid):
    Study.objects.update(simulated=True)
    api, ids = caller("root", is_superuser=True), ids_in(paid)
    for address in (address for address in READS if "{study}" in address):
        reply = api.get(filled(address, "paid", ids))
        named = reply.get("Content-Disposition", "")
        assert "SIMULATED" in named if named else ok(reply)["simulated"] is True, address


def test_the_schema_is_valid_and_describes_every_route(client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")
    paths = client.get("/api/schema/?format=json").json()["paths"]
    described = {(method, path) for path in paths for method, about in paths[path].items() if about["summary"]}
    assert described == set(operations())


def test_the_docs_page_has_only_local_files_and_nothing_inline(client):
    page = BeautifulSoup(client.get("/api/docs/").text, "html.parser")
    *files, script = [tag.get("src") or tag["href"] for tag in page.select("link, script")]
    assert all(finders.find(file.removeprefix("/static/")) for file in files)
    assert "/api/schema/" in client.get(script).text
    assert page.select("style, [style]") == []
