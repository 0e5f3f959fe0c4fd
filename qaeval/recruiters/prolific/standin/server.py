"""The stand-in's HTTP server. One port serves the API, the participants' site and the researcher's page."""

import json
from html import escape
from http.cookies import SimpleCookie
from urllib.parse import parse_qsl, urlsplit

from qaeval.recruiters import standins
from qaeval.recruiters.prolific.standin import api, researcher, site
from qaeval.recruiters.prolific.standin.marketplace import Json, Marketplace, Refusal
from qaeval.recruiters.standins import Reply
from qaeval.recruiters.visitors import Visitor

_API = "/api/v1/"


class StandIn(standins.Server):
    def __init__(self, port: int = 0) -> None:
        super().__init__(port)
        self.market = Marketplace()
        self.endpoint = self.url + _API
        self.tokens_seen: set[str] = set()

    def respond(self, request: standins.Request, body: str) -> Reply | None:
        self.market.tick()
        url = urlsplit(request.path)
        try:
            if url.path.startswith(_API):
                return self._api(request, url.path.removeprefix(_API), dict(parse_qsl(url.query)), body)
            fields = dict(parse_qsl(url.query or body))
            if url.path.startswith(researcher.HOME):
                return researcher.respond(self.market, request.command, url.path, fields)
            session = SimpleCookie(request.headers.get("Cookie", "")).get("submission")
            return site.respond(self.market, request.command, url.path, fields, session.value if session else "")
        except Refusal as refusal:
            if url.path.startswith(_API):
                return _json(refusal.status, refusal.body)
            return Reply(400, site.page(f"<p>{escape(str(refusal))}</p>"))

    @staticmethod
    def lead(visitor: Visitor, url: str) -> bool:
        offers = visitor.open(f"{url}/?participant={visitor.name}")
        if offers.html.form:
            visitor.work_through(visitor.submit(offers))
        return bool(offers.html.form)

    def _api(self, request: standins.Request, path: str, query: Json, body: str) -> Reply | None:
        """There must be a token, but any will do."""
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme != "Token" or not token:
            return _json(401, {"detail": "Authentication credentials were not provided."})
        self.tokens_seen.add(token)
        operation, handler, ids = api.route(request.command, path)

        def act() -> Reply:
            try:
                return _json(*handler(self.market, json.loads(body) if body else query, *ids))
            except (AttributeError, KeyError, TypeError, ValueError, ArithmeticError) as error:
                raise Refusal(f"A field is missing or malformed: {error}") from error

        throttled = Reply(429, '{"detail": "Request was throttled."}', "application/json", {"Retry-After": "0"})
        return self.with_faults(operation, act, throttled, Reply(502, site.page("<p>Bad gateway</p>")))


def _json(status: int, content: object) -> Reply:
    return Reply(status, "" if status == 204 else json.dumps(content), "application/json")
