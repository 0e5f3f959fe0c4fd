"""A form that can't be taken keeps its typing: when the login has expired, the page is too old, or the server fails."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin, auth
from django.contrib.admin.forms import AdminAuthenticationForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views import csrf

TOKEN = "csrfmiddlewaretoken"
_LOGIN = "login"
_NOT_TYPED = re.compile(
    r"(^|-)(id|seen)$|_FORMS$|^_|^found-|^(action|then|via|revision|staged|preview|occasion|ticked)$"
)
_GONE = "It is about something that has been deleted, or that you can no longer reach."
_WHY = {403: _GONE, 404: _GONE, 500: "Something went wrong on the server. Its log says what."}


def is_form(request: Any) -> bool:
    """One of the admin's. A script that asks for JSON sees to repeats and failures itself."""
    return (
        request.method == "POST"
        and request.path_info.startswith(("/admin/", "/api/token/"))
        and request.path not in (reverse("admin:login"), reverse("admin:logout"))
        and request.headers.get("Accept") != "application/json"
    )


def typing(request: Any) -> list[tuple[str, str]]:
    """What a person put in the form, each with a name to show."""
    fields = [(name, text) for name, text in _fields(request) if text.strip() and not _NOT_TYPED.search(name)]
    return [(re.sub(r"^form-\d+-", "", name).replace("_", " ").capitalize(), text) for name, text in fields]


class Middleware:
    def __init__(self, get_response: Callable[[Any], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        response = self.get_response(request)
        failed = (status := response.status_code) in _WHY and not getattr(response, "keeps_typing", False)
        if failed and getattr(request, "was_let_in", False) and typing(request):
            return _page(request, _WHY[status], status, can_resend=status == 500)
        return response

    def process_view(self, request: Any, *_: object) -> HttpResponse | None:
        """Someone who is logged out logs in and sends the form again in one step."""
        if not (is_form(request) and TOKEN in request.POST):
            return None
        if not admin.site.has_permission(request):
            form = AdminAuthenticationForm(request, _credentials(request), prefix=_LOGIN)
            if not form.is_valid():
                return _page(request, "Your login has expired.", 200, login=form)
            auth.login(request, form.get_user())
        request.POST = request.POST.copy()
        for name in _credentials(request) or ():
            del request.POST[name]
        request.was_let_in = True
        return None


def token_failed(request: Any, reason: str = "") -> HttpResponse:
    """Logging in again, in any tab, outdates the tokens of all open pages. A form from another site is not offered."""
    if request.path == reverse("admin:login") and admin.site.has_permission(request):
        return redirect("admin:index")
    if not (is_form(request) and urlsplit(request.headers.get("Origin", "")).netloc == request.get_host()):
        return csrf.csrf_failure(request, reason)
    login = None if admin.site.has_permission(request) else AdminAuthenticationForm(request, prefix=_LOGIN)
    return _page(request, "The page was opened before you last logged in.", 403, login=login)


def _credentials(request: Any) -> dict[str, str] | None:
    return {name: text for name, text in request.POST.items() if name.startswith(f"{_LOGIN}-")} or None


def _fields(request: Any) -> list[tuple[str, str]]:
    secret = re.compile(f"^{TOKEN}$|^{_LOGIN}-|password")
    return [(name, text) for name, texts in request.POST.lists() if not secret.search(name) for text in texts]


def _page(request: Any, why: str, status: int, *, can_resend: bool = True, login: Any = None) -> HttpResponse:
    context = {"why": why, "typed": typing(request), "fields": _fields(request), "files": list(request.FILES)}
    response: Any = render(
        request, "errors/unsent.html", context | {"can_resend": can_resend, "login": login}, status=status
    )
    response["Cache-Control"], response.keeps_typing = "no-store", True
    return response
