"""schemathesis against every route, with real ids so that it gets past 404.

Each call is rolled back, so no job runs. QAEVAL_TEST_FUZZ_EXAMPLES=100 makes a longer run, with a fresh seed.
"""

import json
import os
import re
import socket
from collections import Counter
from copy import deepcopy

import hypothesis
import pytest
import requests
import schemathesis
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import response_schema_conformance

from qaeval.models import Study
from qaeval.studies.core.roles import Role, give
from qaeval.studies.material import generation
from tests.api.support import caller, failure, id_for, ids_in
from tests.support.factories import answer_row, draft, load

EXAMPLES = int(os.environ.get("QAEVAL_TEST_FUZZ_EXAMPLES", 0))
AWKWARD = ["\x00", "\ud800", "", " ", "²", "é" * 300, "NaN", "1e400", "99999999.99", "lead", "hf:", "lead@", "=x"]
AWKWARD += [float("nan"), -1, 0, 0.5, 2**31, 2**63, 10**30, None, True, [], {}, [[]]]


@pytest.fixture
def only_standins(settings, monkeypatch, prolific, standin):
    """The marketplaces are the stand-ins, and a connection to anything else is stopped before it is made."""
    settings.QAEVAL_PROLIFIC_URL, settings.QAEVAL_MTURK_ENDPOINT = prolific.endpoint, standin.endpoint
    allowed, look_up = {("localhost", server.server_port) for server in (prolific, standin)}, socket.getaddrinfo

    def guarded(host, port, *args, **kwargs):
        assert (host, port) in allowed
        return look_up(host, port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


def leaves(value):
    """Each place in a JSON value, as its container and key."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from leaves(value[key])


def send(api, case, slug, ids, data):
    body, query = deepcopy(case.body), deepcopy(case.query) if isinstance(case.query, dict) else {}
    if isinstance(body, dict) and isinstance(body.get("workers"), list):
        body["workers"] = [ids["workers"]]
    if (places := [*leaves(body), *leaves(query)]) and data.draw(st.booleans()):
        container, key = data.draw(st.sampled_from(places))
        container[key] = data.draw(st.sampled_from(AWKWARD))
    for container, key in list(leaves(body)):
        if key == "endpoint":
            del container[key]

    path = case.path.format(study=slug, id=id_for(case.path, ids), username="guest", **_names(case))
    options = {"query_params": {name: _as_text(value) for name, value in query.items()}}
    if case.media_type == "multipart/form-data" and isinstance(body, dict):
        form = {_as_text(name): _as_text(value) for name, value in body.items()}
        content = getattr(body.get("file"), "data", None) or form.get("file", "").encode()
        return api.post(path, form | {"file": SimpleUploadedFile("file.csv", content)}, format="multipart")
    if case.media_type:
        options |= {"data": json.dumps(body, default=repr), "content_type": "application/json"}
    return api.generic(case.method, path, **options)


def _names(case):
    """The variables of an address that come from a fixed list."""
    return {name: re.sub(r"[^\w-]", "", str(case.path_parameters.get(name))) for name in ("table", "plot", "extension")}


def _as_text(value):
    return (
        [*map(str, map(_as_text, value))] if isinstance(value, list) else str(value).encode(errors="replace").decode()
    )


def test_no_request_gets_a_500_and_every_reply_fits_the_schema(only_standins, paid, settings, subtests):
    settings.QAEVAL_API_REQUESTS_PER_MINUTE = 0
    api, _ = caller("owner", paid, Role.OWNER, creates=True), caller("guest")
    api.defaults["HTTP_HOST"] = "127.0.0.1"
    generation.request(draft("draft"), ["lead"])
    draft("imported")
    load("imported", "answers", [answer_row("w", "Bob")])
    for slug in ("draft", "imported"):
        give(Study.objects.get(slug=slug), "owner", Role.OWNER)
    ids, statuses = {study.slug: ids_in(study) for study in Study.objects.all()}, Counter()
    schema = schemathesis.openapi.from_dict(api.get("/api/schema/?format=json").json())

    for operation in (result.ok() for result in schema.get_all_operations()):
        cases = operation.as_strategy()
        if EXAMPLES and (operation.body or operation.query):
            cases = st.one_of(cases, operation.as_strategy(GenerationMode.NEGATIVE))

        @hypothesis.given(case=cases, slug=st.sampled_from(list(ids)), data=st.data())
        @hypothesis.settings(
            max_examples=(EXAMPLES or 4) if operation.body else EXAMPLES // 5 + 1 + bool(operation.query),
            derandomize=not EXAMPLES,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        def fuzz(case, slug, data):
            with transaction.atomic():
                reply = send(api, case, slug, ids[slug], data)
                content = reply.getvalue()
                transaction.set_rollback(True)
            statuses[reply.status_code] += 1
            assert reply.status_code < 400 or failure(reply)[0] < 500, reply.request
            if reply.get("Content-Type") == "application/json":
                case.validate_response(_for_schemathesis(reply, content), checks=[response_schema_conformance])

        with subtests.test(operation.label):
            fuzz()
    print(f"{statuses.total():,} requests:", dict(sorted(statuses.items())))
    assert statuses[404] < statuses.total() / 5


def _for_schemathesis(reply, content):
    request = requests.Request("GET", "http://127.0.0.1/").prepare()
    headers = {"content-type": ["application/json"]}
    return schemathesis.Response(reply.status_code, headers, content, request, elapsed=0, verify=False)
