"""What the marketplaces' local stand-ins share: a loopback server that can misbehave as a real one does."""

import random
import socket
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from qaeval.recruiters.visitors import Visitor

THROTTLE, ERROR, LOST, TIMEOUT = FAULTS = ("throttle", "error", "lost", "timeout")
"""A 429 and a 5xx before the action; a 5xx after it took effect; and no reply at all after it took effect."""
_STYLE = (
    "body{font-family:sans-serif;margin:1rem;overflow-wrap:anywhere}"
    "iframe{box-sizing:border-box;width:100%;height:80vh;border:1px solid #888;margin-top:1rem}"
    "form{margin:.5rem 0}button,input{font:inherit;padding:.3rem .6rem}input[type=number]{width:4.5rem}"
    "section{border-top:1px solid #888}.buttons{display:flex;flex-wrap:wrap;gap:0 .5rem}[role=alert]{color:#a00}"
)


@dataclass
class Reply:
    status: int
    body: str
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Faults:
    rate: float = 0.0
    """The chance that any call meets one of the `FAULTS`."""
    chance: random.Random = field(default_factory=lambda: random.Random(0))
    planned: list[tuple[str, str]] = field(default_factory=list)
    """(operation, fault) pairs, each used once."""
    silence: float = 0.0
    """Seconds for which a time-out holds the connection."""
    injected: Counter[str] = field(default_factory=Counter)

    def draw(self, operation: str) -> str:
        if plan := next((plan for plan in self.planned if plan[0] == operation), None):
            self.planned.remove(plan)
        fault = plan[1] if plan else self.chance.choice(FAULTS) if self.chance.random() < self.rate else ""
        self.injected.update(filter(None, [fault]))
        return fault


class Server(ThreadingHTTPServer):
    """Serves on loopback for the length of a `with` block. It keeps nothing and pays nobody."""

    request_queue_size = 64

    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Request)
        # To a browser, localhost and 127.0.0.1 are different sites, so qaeval is cross-site as on the real one.
        self.url = f"http://localhost:{self.server_port}"
        self.endpoint = self.url
        self.lock = threading.Lock()
        self.faults = Faults()
        self.connections: set[socket.socket] = set()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()
        for connection in self.connections.copy():  # Those that clients keep alive would go on being served.
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def process_request(self, request: Any, client_address: Any) -> None:
        self.connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        self.connections.discard(request)
        super().shutdown_request(request)

    def respond(self, request: "Request", body: str) -> Reply | None:
        """None is no reply at all."""
        raise NotImplementedError

    @staticmethod
    def lead(visitor: Visitor, url: str) -> bool:
        """Take a visitor through what the site at `url` offers them. Says whether it offered anything."""
        raise NotImplementedError

    def with_faults(self, operation: str, act: Callable[[], Reply], throttled: Reply, failed: Reply) -> Reply | None:
        fault = self.faults.draw(operation)
        if fault in (THROTTLE, ERROR):
            return throttled if fault == THROTTLE else failed
        reply = act()
        return None if fault == TIMEOUT else failed if fault == LOST else reply

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that gave up or was killed is no error here."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Request(BaseHTTPRequestHandler):
    server: Server
    # Connections are kept, and each reply leaves at once and in one piece.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        with self.server.lock:
            reply = self.server.respond(self, body)
        if reply is None:
            time.sleep(self.server.faults.silence)
            self.close_connection = True
            return
        content = reply.body.encode()
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": reply.content_type,
            "Content-Length": len(content),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_DELETE = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


def page(title: str, body: str) -> str:
    return (
        f'<!doctype html><html lang="en"><title>{title}</title><link rel="icon" href="data:,">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{_STYLE}</style><h1>{title}</h1>{body}</html>"
    )


def button(action: str, label: str, **fields: str) -> str:
    hidden = "".join(f'<input type="hidden" name="{name}" value="{escape(value)}">' for name, value in fields.items())
    return f'<form method="post" action="{action}">{hidden}<button>{label}</button></form>'
