"""What Django's proxy settings can't say: whose forwarded headers to believe, and that loopback stays plain HTTP.

SecurityMiddleware stands between `outer` and `inner`, and would redirect a local request (a rehearsal, or the
researcher at this machine) like any other. So a local request passes it as secure, and is plain HTTP from then on.
"""

import logging
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port

from qaeval.safety import addresses

Handler = Callable[[HttpRequest], HttpResponseBase]

logger = logging.getLogger(__name__)

_SCHEME, _LOCAL = "HTTP_X_FORWARDED_PROTO", "qaeval.local"
_FORWARDED = ("HTTP_X_FORWARDED_FOR", _SCHEME, "HTTP_X_FORWARDED_HOST", "HTTP_FORWARDED")


def outer(get_response: Handler) -> Handler:
    if not settings.SECURE_SSL_REDIRECT:
        raise MiddlewareNotUsed
    origin = settings.QAEVAL_PUBLIC_URL
    public_host = urlsplit(origin).netloc

    def middleware(request: HttpRequest) -> HttpResponseBase:
        meta = request.META
        host, forwarded = meta.get("HTTP_HOST", ""), any(name in meta for name in _FORWARDED)
        local = host != public_host and split_domain_port(host)[0] in settings.QAEVAL_LOCAL_HOSTS
        if local and (forwarded or meta.get("HTTP_ORIGIN") == origin):  # The proxy put our own name in Host.
            meta["HTTP_HOST"], local = public_host, False
        # A tunnel may add no header at all, so only a proxy's plain word counts as HTTP.
        meta[_SCHEME], meta[_LOCAL] = "http" if forwarded and _came_in_the_clear(request) else "https", local
        response = get_response(request)
        for cookie in response.cookies.values():
            cookie["secure"] = not local
        return response

    return middleware


def inner(get_response: Handler) -> Handler:
    if not settings.SECURE_SSL_REDIRECT:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.META[_LOCAL]:
            request.META[_SCHEME] = "http"
        return get_response(request)

    return middleware


def _came_in_the_clear(request: HttpRequest) -> bool:
    if not addresses.from_proxy(request):
        _warn_once(request.META.get("REMOTE_ADDR", ""))
        return False
    return bool(request.META.get(_SCHEME, "").partition(",")[0].strip().lower() == "http")


@lru_cache(maxsize=256)
def _warn_once(peer: str) -> None:
    logger.warning("Ignoring forwarded headers from %s. If it is your proxy, list it in QAEVAL_TRUSTED_PROXIES.", peer)
