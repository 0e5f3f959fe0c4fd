"""That the check against Prolific's OpenAPI file notices what it should."""

import json

import httpx
import pytest

from qaeval.recruiters.standins import FAULTS
from tests.support import prolific_contract as contract
from tests.support.listings import DRAFT

pytestmark = pytest.mark.skipif(
    not contract.FILE.is_file(), reason="needs Prolific's OpenAPI file in ../shared, which is not ours to distribute"
)


@pytest.mark.parametrize(
    ("method", "path", "body", "complaint"),
    [
        ("GET", "surveys-of-mine/", None, "no such operation"),
        ("PUT", "studies/1/", None, "no such operation"),
        ("GET", "submissions/", None, "study"),
        ("GET", "submissions/?study=1&page=two", None, "two"),
        ("GET", "workspaces/?page=1", None, "page"),
        ("POST", "studies/", DRAFT | {"reward": "1.00"}, "reward"),
        ("POST", "studies/", DRAFT | {"content_warning": []}, "content_warning"),
        ("POST", "studies/1/transition/", {"action": "RESUME"}, "RESUME"),
        ("POST", "studies/1/transition/", None, "not JSON"),
        ("POST", "bulk-bonus-payments/1/pay/", {"id": "1"}, "no body"),
    ],
)
def test_a_wrong_request_is_noticed(method, path, body, complaint):
    (departure,) = contract.in_request(method, f"/api/v1/{path}", json.dumps(body) if body else "")
    assert complaint in departure


@pytest.mark.parametrize(
    ("status", "body", "complaint"),
    [
        (201, DRAFT, "no reply 201"),
        (502, {}, "no reply 502"),
        (200, DRAFT | {"status": "STOPPED"}, "STOPPED"),
        (200, DRAFT | {"currency": "GBP"}, "currency"),
        (400, {"error": "No."}, "400"),
    ],
)
def test_a_wrong_reply_is_noticed(status, body, complaint):
    (departure,) = contract.in_reply("GET", "/api/v1/studies/1/", status, json.dumps(body))
    assert complaint in departure


def test_the_fixture_notes_departures_but_not_the_faults_that_a_test_plans(prolific):
    prolific.faults.planned += [("list_studies", fault) for fault in FAULTS]
    with httpx.Client(base_url=prolific.endpoint, headers={"Authorization": "Token any"}, trust_env=False) as http:
        assert [http.get("studies/?page=1").status_code for _ in range(3)] == [429, 502, 502]
        with pytest.raises(httpx.RemoteProtocolError):
            http.get("studies/")
        assert prolific.departures == set()
        http.get("studies/?colour=red")
    assert "colour" in prolific.departures.pop()
