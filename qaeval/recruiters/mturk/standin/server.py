"""The stand-in's HTTP server. One port serves the requester's API and the workers' site."""

import json
from html import escape
from urllib.parse import parse_qsl, urlsplit

from qaeval.recruiters import standins
from qaeval.recruiters.mturk.standin import api, site
from qaeval.recruiters.mturk.standin.marketplace import Json, Marketplace, Refusal
from qaeval.recruiters.standins import Reply
from qaeval.recruiters.visitors import Visitor

_TARGET = "MTurkRequesterServiceV20170117."
_JSON = "application/x-amz-json-1.1"


class StandIn(standins.Server):
    def __init__(self, port: int = 0) -> None:
        super().__init__(port)
        self.market = Marketplace()

    def respond(self, request: standins.Request, body: str) -> Reply | None:
        self.market.tick()
        if target := request.headers.get("X-Amz-Target"):
            return self._api(request, target, body)
        scheme = request.headers.get("X-Forwarded-Proto", "http")
        origin, url = f"{scheme}://{request.headers.get('Host')}", urlsplit(request.path)
        fields = dict(parse_qsl(url.query if request.command == "GET" else body))
        try:
            return Reply(200, site.respond(self.market, origin, request.command, url.path, fields))
        except Refusal as refusal:
            return Reply(400, site.page(f"<p>{escape(str(refusal))}</p>"))

    @staticmethod
    def lead(visitor: Visitor, url: str) -> bool:
        """Preview, accept, answer and hand in each HIT."""
        offers = visitor.open(f"{url}/?workerId={visitor.name}").links("li a", "href")
        for preview in map(visitor.open, offers):
            visitor.frame(preview)
            accepted = visitor.submit(preview)
            page = visitor.past_consent(visitor.frame(accepted))
            visitor.submit(visitor.answer(page) if page.is_task else accepted)  # The latter's button returns the HIT.
        return bool(offers)

    def _api(self, request: standins.Request, target: str, body: str) -> Reply | None:
        """The signature must be there, but any keys will do."""
        operation = target.removeprefix(_TARGET)
        if not request.headers.get("Authorization", "").startswith("AWS4-HMAC-SHA256 "):
            return _error(400, "MissingAuthenticationTokenException", "The request is not signed.")

        def act() -> Reply:
            try:
                if request.headers.get("Content-Type") != _JSON or operation == target:
                    raise ValueError("This is not an MTurk request.")
                return _json(200, api.call(self.market, operation, json.loads(body)))
            except ValueError as error:
                return _error(400, "SerializationException", str(error))
            except Refusal as refusal:
                return _json(400, refusal.body)

        throttled, failed = (
            _error(429, "ThrottlingException", "Rate exceeded"),
            _error(500, "ServiceFault", "Try again."),
        )
        return self.with_faults(operation, act, throttled, failed)


def _json(status: int, content: Json) -> Reply:
    return Reply(status, json.dumps(content), _JSON)


def _error(status: int, kind: str, message: str) -> Reply:
    return _json(status, {"__type": kind, "Message": message})
