"""The stand-in's HTTP server. One port serves the requester's API and the workers' site."""

import json
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from qaeval.recruiters.mturk.standin import api, site
from qaeval.recruiters.mturk.standin.marketplace import Json, Marketplace, Refusal

_TARGET = "MTurkRequesterServiceV20170117."
_JSON = "application/x-amz-json-1.1"


class StandIn(ThreadingHTTPServer):
    """Serves on loopback for the length of a `with` block."""

    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        # To a browser, localhost and 127.0.0.1 are different sites, so qaeval's frame is cross-site as on MTurk.
        self.url = f"http://localhost:{self.server_port}"
        self.market = Marketplace()
        self.lock = threading.Lock()
        self.lose_reply_to: list[str] = []
        """Operations that take effect but then fail with a server error, once for each time that they are listed."""

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: StandIn

    def do_GET(self) -> None:
        self._handle(urlsplit(self.path).query)

    def do_POST(self) -> None:
        self._handle(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace"))

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""

    def _handle(self, data: str) -> None:
        with self.server.lock:
            self.server.market.drop_abandoned()
            if target := self.headers.get("X-Amz-Target"):
                status, reply = self._api(target, data)
                content_type, body = _JSON, json.dumps(reply)
            else:
                status, body = self._site(data)
                content_type = "text/html; charset=utf-8"
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def _api(self, target: str, data: str) -> tuple[int, Json]:
        """The signature must be there, but any keys will do."""
        operation = target.removeprefix(_TARGET)
        if not self.headers.get("Authorization", "").startswith("AWS4-HMAC-SHA256 "):
            return 400, {"__type": "MissingAuthenticationTokenException", "Message": "The request is not signed."}
        try:
            if self.headers.get("Content-Type") != _JSON or operation == target:
                raise ValueError("This is not an MTurk request.")
            reply = api.call(self.server.market, operation, json.loads(data))
        except ValueError as error:
            return 400, {"__type": "SerializationException", "Message": str(error)}
        except Refusal as refusal:
            return 400, refusal.body
        if operation in self.server.lose_reply_to:
            self.server.lose_reply_to.remove(operation)
            return 500, {"__type": "ServiceFault", "Message": "The reply was lost."}
        return 200, reply

    def _site(self, data: str) -> tuple[int, str]:
        origin, path = f"http://{self.headers.get('Host')}", urlsplit(self.path).path
        try:
            return 200, site.respond(self.server.market, origin, self.command, path, dict(parse_qsl(data)))
        except Refusal as refusal:
            return 400, site.page(f"<p>{escape(str(refusal))}</p>")
