"""Prolific's OpenAPI file as a judge of requests and replies.

It is read strictly: a field or a parameter that it doesn't declare is a departure, since Prolific might ignore it.
"""

import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import jsonschema_rs
import yaml

from qaeval.recruiters.prolific.standin import StandIn
from qaeval.recruiters.standins import ERROR, LOST

FILE = Path(__file__).resolve().parents[3] / "shared" / "contracts" / "prolific-openapi.yml"


class CheckedStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.departures = set()

    def respond(self, request, body):
        failures = self._failures()
        reply = super().respond(request, body)
        if request.path.startswith("/api/"):
            self.departures.update(in_request(request.command, request.path, body))
            if reply and failures == self._failures():
                self.departures.update(in_reply(request.command, request.path, reply.status, reply.body))
        return reply

    def _failures(self):
        """Gateway errors that the test asked for, which are no reply of Prolific's."""
        return self.faults.injected[ERROR] + self.faults.injected[LOST]


def in_request(method, address, body=""):
    url = urlsplit(address)
    if not (path := _path(method, url.path)):
        return [f"{method} {url.path}: there is no such operation"]
    schemas = _operations()[method, path]
    query = {name: _typed(text, schemas["query"]["properties"].get(name, {})) for name, text in parse_qsl(url.query)}
    return _errors(method, path, "query", query) + _body_errors(method, path, "request", body)


def in_reply(method, address, status, body):
    if not (path := _path(method, urlsplit(address).path)) or status in (404, 429):  # The file omits these two.
        return []
    if str(status) not in _operations()[method, path]:
        return [f"{method} {path}: there is no reply {status}"]
    return _body_errors(method, path, str(status), body)


def _body_errors(method, path, part, body):
    declared = part in _operations()[method, path] and part != "204"
    if not declared:
        return [f"{method} {path}, {part}: there should be no body"] if body else []
    try:
        return _errors(method, path, part, json.loads(body))
    except json.JSONDecodeError:
        return [f"{method} {path}, {part}: the body is not JSON"]


def _errors(method, path, part, value):
    return [
        f"{method} {path}, {part} /{'/'.join(map(str, error.instance_path))}: {error.message[:300]}"
        for error in _validator(method, path, part).iter_errors(value)
    ]


def _typed(text, schema):
    if schema.get("type") in ("integer", "boolean"):
        with suppress(ValueError):
            return json.loads(text.lower())
    return text


@cache
def _path(method, actual):
    """The file's path for an actual one. A fixed word wins over a variable."""
    paths = sorted((path for verb, path in _operations() if verb == method), key=lambda path: path.count("{"))
    return next((path for path in paths if _pattern(path).fullmatch(actual)), None)


@cache
def _pattern(path):
    return re.compile(re.sub(r"\{\w+\}", "[^/]+", path))


@cache
def _validator(method, path, part):
    schema = _closed(_operations()[method, path][part]) | {"components": _components()}
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=True)


@cache
def _components():
    return {"schemas": _closed(_document()["components"]["schemas"])}


def _closed(node):
    """The schema, with no undeclared fields in its objects."""
    if isinstance(node, list):
        return list(map(_closed, node))
    if not isinstance(node, dict):
        return node
    closing = {"additionalProperties": False} if node.get("type") == "object" and "properties" in node else {}
    return closing | {key: _closed(value) for key, value in node.items()}


@cache
def _operations():
    """For each method and path, the schemas of its query, its request and each status of reply."""
    found = {}
    for path, operations in _document()["paths"].items():
        for method, operation in operations.items():
            query = [each for each in operation.get("parameters", ()) if each["in"] == "query"]
            bodies = {"request": operation.get("requestBody", {}), **operation["responses"]}
            found[method.upper(), path] = {
                str(part): content["schema"]
                for part, body in bodies.items()
                if (content := body.get("content", {}).get("application/json"))
            } | {
                "query": {
                    "type": "object",
                    "properties": {each["name"]: each["schema"] for each in query},
                    "required": [each["name"] for each in query if each.get("required")],
                }
            }
    return found


@cache
def _document():
    document = yaml.load(FILE.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    _allow_known_faults(document)
    return document


def _allow_known_faults(document):
    schemas = document["components"]["schemas"]

    # No whole number fits just one of "integer" and "number", and no filter just one of the plain and detailed forms.
    for name, schema in schemas.items():
        if "oneOf" in schema and (name.startswith("RangeFilter") or name == "FilterListResultsItems"):
            schema["anyOf"] = schema.pop("oneOf")

    # Lists of studies and of submissions come in pages.
    paging = [{"name": name, "in": "query", "schema": {"type": "integer"}} for name in ("page", "page_size")]
    document["paths"]["/api/v1/studies/"]["get"]["parameters"] += paging
    for name in ("StudiesListResponse", "SubmissionListResponse"):
        schemas[name]["properties"]["_links"] = {"type": "object"}

    # An error may be wrapped or not, and `any_field` stands for any name.
    schemas["ErrorDetailDetail2"] = {
        "type": "object",
        "additionalProperties": schemas["ErrorDetailDetail2"]["properties"]["any_field"],
    }
    bare = schemas["ErrorDetail"]
    wrapped = schemas["Error"] | {"properties": {"error": bare}}
    schemas["Error"] = schemas["ErrorDetail"] = {"anyOf": [bare, wrapped]}

    # A submission has the same statuses in a list as by itself, and other clients have seen PROCESSING.
    statuses = [*schemas["SubmissionDetailStatus"]["enum"], "PROCESSING"]
    schemas["SubmissionDetailStatus"]["enum"] = schemas["SubmissionShortStatus"]["enum"] = statuses
