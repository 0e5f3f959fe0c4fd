import pytest
from django.http import HttpResponse

from qaeval.safety import policy
from tests.support.factories import launched

pytestmark = pytest.mark.django_db


def directives(response):
    return dict(part.split(" ", 1) for part in response[policy.HEADER].split("; "))


@pytest.mark.parametrize("path", ["/", "/health/", "/nothing", "/api/", "/static/qaeval/worker.js", "/admin/login/"])
def test_nothing_outside_the_workers_pages_can_be_framed_or_run_inline_code(client, path):
    response = client.get(path)
    found = directives(response)
    assert (found["default-src"], found["frame-ancestors"], response["X-Frame-Options"]) == ("'none'", "'none'", "DENY")
    assert (found["base-uri"], found["form-action"]) == ("'none'", "'self'")
    assert found["script-src"] == ("'self' 'unsafe-eval'" if path.startswith("/admin/") else "'self'")
    assert "unsafe-inline" not in response[policy.HEADER]


def test_workers_pages_and_their_errors_can_be_framed_and_only_a_marketplaces_may_post_elsewhere(client):
    key = launched().public_key
    leaving = dict.fromkeys(["/w/mturk/x/", "/w/mturk/task/x/", "/w/prolific/x/", "/w/prolific/task/x/"])
    for path, form_action in {f"/w/link/{key}/": "'self'", "/w/nothing": "'self'", **leaving}.items():
        response = client.get(path)
        found = directives(response)
        assert (found["default-src"], found["base-uri"], found.get("form-action")) == ("'none'", "'none'", form_action)
        assert "frame-ancestors" not in found and "X-Frame-Options" not in response
        assert "unsafe" not in response[policy.HEADER]


def test_the_theme_writes_no_inline_style(client):
    assert "<style" not in client.get("/admin/login/").text


def test_a_view_keeps_its_own_policy_but_cannot_be_framed(client, monkeypatch):
    own = HttpResponse(headers={policy.HEADER: "default-src 'none'; sandbox"})
    monkeypatch.setattr("django.contrib.auth.views.LoginView.get", lambda *_: own)
    response = client.get("/admin/login/")
    assert (response[policy.HEADER], response["X-Frame-Options"]) == ("default-src 'none'; sandbox", "DENY")


def test_errors_get_a_page_in_plain_words_and_the_policy(client, monkeypatch):
    monkeypatch.setattr("qaeval.recruiters.address.tokens.sign", lambda *_: 1 / 0)
    client.raise_request_exception, client.handler.enforce_csrf_checks = False, True
    for response, status, words in [
        (client.get("/", HTTP_HOST="other.example.org"), 400, "QAEVAL_PUBLIC_URL"),
        (client.post("/admin/login/"), 403, "This form has expired"),
        (client.get("/nothing"), 404, "There is no such page"),
        (client.get("/w/ping/x/"), 500, "went wrong on our side"),
    ]:
        assert (response.status_code, directives(response)["default-src"]) == (status, "'none'")
        assert words in response.text
