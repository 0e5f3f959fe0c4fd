"""A form that is sent twice acts once, and both times shows the first result.

Each copy of a page has a CSRF token of its own. A `Receipt` holds the last form that was sent with that token.
"""

import hashlib
import json
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.safestring import SafeString

from qaeval.models import Receipt
from qaeval.safety.unsent import TOKEN, is_form

_KEPT = timedelta(days=1)
_LONGEST_WAIT = timedelta(minutes=2)
"""For the first send. By then its process is taken to have died."""


class Middleware:
    def __init__(self, get_response: Callable[[Any], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        response = self.get_response(request)
        if (receipt := getattr(request, "receipt", None)) is not None:
            if isinstance(response, HttpResponseRedirect):
                receipt.update(result={"url": response.url, "messages": _messages(request)})
            else:  # A refusal or a preview, which did nothing.
                receipt.delete()
        return response

    def process_view(self, request: Any, *_: object) -> HttpResponse | None:
        if not (is_form(request) and request.user.is_authenticated and TOKEN in request.POST):
            return None
        page, sent = _digest([request.user.pk, request.POST[TOKEN]]), _content(request)
        receipt = Receipt.objects.filter(page=page, sent=sent)
        while not _claim(page, sent, receipt):
            if result := receipt.values_list("result", flat=True).first():
                return _again(request, result)
            time.sleep(0.1)
        request.receipt = receipt
        return None


def _claim(page: str, sent: str, receipt: QuerySet[Receipt]) -> bool:
    now = timezone.now()
    if not receipt.exists():
        Receipt.objects.filter(created_at__lt=now - _KEPT).delete()
        return Receipt.objects.get_or_create(page=page, defaults={"sent": sent})[1] or bool(
            Receipt.objects.filter(page=page).exclude(sent=sent).update(sent=sent, result=None, created_at=now)
        )
    dead = receipt.filter(result__isnull=True, created_at__lt=now - _LONGEST_WAIT)
    return dead.exists() and bool(dead.update(created_at=now))


def _again(request: Any, result: dict[str, Any]) -> HttpResponse:
    """The browser may or may not have taken in the first reply, with its messages."""
    waiting = _messages(request)
    for message in result["messages"]:
        if message not in waiting:
            level, text, is_html = message
            messages.add_message(request, level, SafeString(text) if is_html else text)
    return HttpResponseRedirect(result["url"])


def _messages(request: Any) -> list[list[Any]]:
    storage: Any = messages.get_messages(request)
    found = [[message.level, str(message.message), isinstance(message.message, SafeString)] for message in storage]
    storage.used = False
    return found


def _content(request: Any) -> str:
    files = []
    for file in request.FILES.values():
        digest = hashlib.sha256()
        for chunk in file.chunks():
            digest.update(chunk)
        file.seek(0)
        files.append([file.name, digest.hexdigest()])
    return _digest([request.get_full_path(), sorted(request.POST.lists()), files])


def _digest(parts: list[Any]) -> str:
    """Keyed, since a form may hold a password."""
    return salted_hmac("qaeval.receipts", json.dumps(parts), algorithm="sha256").hexdigest()
