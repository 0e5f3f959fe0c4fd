"""The stand-in's HTTP server. One port serves the researcher's API and the participants' site."""

import json
from functools import partial
from html import escape
from http.cookies import SimpleCookie
from urllib.parse import parse_qsl, urlsplit

from qaeval.recruiters import standins
from qaeval.recruiters.prolific.standin import api
from qaeval.recruiters.prolific.standin.marketplace import Json, Marketplace, Refusal, new_id
from qaeval.recruiters.standins import Reply
from qaeval.recruiters.visitors import Visitor

_API = "/api/v1/"
_page = partial(standins.page, "Prolific stand-in")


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
            session = SimpleCookie(request.headers.get("Cookie", "")).get("submission")
            return self._site(
                request.command, url.path, dict(parse_qsl(url.query or body)), session.value if session else ""
            )
        except Refusal as refusal:
            return (
                _json(refusal.status, refusal.body)
                if url.path.startswith(_API)
                else Reply(400, _page(f"<p>{escape(str(refusal))}</p>"))
            )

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
        return self.with_faults(operation, act, throttled, Reply(502, _page("<p>Bad gateway</p>")))

    def _site(self, method: str, path: str, fields: dict[str, str], session: str) -> Reply:
        market = self.market
        match method, path:
            case "GET", "/":
                who = fields.get("participant") or new_id()
                offers = [
                    f"<li>{escape(study.properties['name'])} ({study.open_places} places)"
                    f"{standins.button('/start', 'Take part', study=study.id, participant=who)}</li>"
                    for study in market.studies.values()
                    if market.can_start(study, who)
                ]
                return Reply(200, _page(f"<p>You are {escape(who)}.</p><ul>{''.join(offers)}</ul>"))
            case "POST", "/start":
                work = market.start(market.study(fields.get("study", "")), fields.get("participant", ""))
                return Reply(303, "", headers={"Location": market.address(work), "Set-Cookie": f"submission={work.id}"})
            case "GET", "/submissions/complete":
                market.complete(work := market.submission(session), fields.get("cc", ""))
                asked = standins.button("/return", "Return the submission") if work.return_requested else ""
                return Reply(200, _page(f"<p>Submitted with the code {escape(work.code or '')}.</p>{asked}"))
            case "POST", "/return":
                market.give_back(market.submission(session))
                return Reply(200, _page("<p>The submission was returned.</p>"))
        raise Refusal("There is no such page.")


def _json(status: int, content: object) -> Reply:
    return Reply(status, "" if status == 204 else json.dumps(content), "application/json")
