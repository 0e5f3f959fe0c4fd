"""What worker.js must be told to keep unsent typing in the browser, and to drop it once the task is submitted."""

import json
from collections.abc import Iterable
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from qaeval.models import Assignment

_DONE_WITH = "qaeval.done_with"
_LATEST = 5


def label(assignment: Assignment, kind: str = "task") -> str:
    """What the typing is kept under: the task's name and a stamp.

    The stamp changes with the server's own draft, which is then the newer one, and when a restored backup gives the
    task's id to someone else.
    """
    state = json.dumps([assignment.worker_id, str(assignment.started_at), assignment.draft], sort_keys=True)
    return f"{kind}-{assignment.pk}:{salted_hmac('qaeval.draft', state, algorithm='sha256').hexdigest()[:16]}"


def forget(request: HttpRequest, tasks: Iterable[int], kind: str = "task") -> None:
    """Have the page that answers this request drop what was typed in the last few of these tasks."""
    request.META[_DONE_WITH] = [*forgotten(request), *(f"{kind}-{pk}" for pk in list(tasks)[-_LATEST:])]


def keep(request: HttpRequest) -> None:
    """Undo `forget`, since the submission wasn't stored after all."""
    request.META.pop(_DONE_WITH, None)


def forgotten(request: HttpRequest) -> list[str]:
    return list(request.META.get(_DONE_WITH, ()))


def forget_on_leaving(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """No page of ours follows a redirect to a marketplace, so there the browser itself is asked.

    That drops the typing in every task, so merely opening a finished task's address doesn't do it.
    """
    if request.method == "POST" and urlsplit(response.get("Location", "")).netloc:
        response["Clear-Site-Data"] = '"storage"'
    return response
