"""Limits on wrong passwords. django-axes counts them, and these are the hooks that the settings give it."""

import math
from ipaddress import IPv6Address
from typing import Any

from axes.backends import AxesBackend
from axes.handlers.database import AxesDatabaseHandler
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac

from qaeval.phrases import count
from qaeval.safety.addresses import client_address

WINDOW = settings.AXES_COOLOFF_TIME
PER_ACCOUNT_AND_ADDRESS, PER_ACCOUNT, PER_ADDRESS = 10, 100, 300


class LimitedBackend(AxesBackend):
    """Sessions name their backend, so renaming this class would log everyone out."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **more: Any
    ) -> Any:
        if request is not None:
            super().authenticate(request, username, password, **more)
        return ModelBackend.authenticate(self, request, username, password, **more)


class ThreeLimits(AxesDatabaseHandler):
    """django-axes has one limit for all that it counts, but a classroom's address needs a higher one than a person."""

    def is_locked(self, request: HttpRequest, credentials: dict[str, Any] | None = None) -> bool:
        return _seconds_to_wait(request, credentials) > 0


def lock_out_page(request: HttpRequest, response: HttpResponse, credentials: dict[str, Any]) -> HttpResponse:
    seconds = max(1, _seconds_to_wait(request, credentials))
    message = f"Too many wrong passwords. Try again in {count(math.ceil(seconds / 60), 'minute')}."
    response = render(request, "errors/locked_out.html", {"message": message}, status=429)
    response["Retry-After"] = seconds
    return response


def unlock(username: str = "") -> int:
    """Forget the wrong passwords for this account, or for all. Returns how many there were."""
    attempts = AccessAttempt.objects.filter(attempt_time__gt=timezone.now() - WINDOW)
    if username:
        attempts = attempts.filter(username=hashed_account(None, {"username": username}))
    wrong = sum(attempts.values_list("failures_since_start", flat=True))
    attempts.delete()
    return wrong


def hashed_account(request: HttpRequest | None, credentials: dict[str, Any] | None) -> str:
    """People type passwords into the wrong box, so no name is stored as typed. A new password unlocks the account."""
    username = (credentials or {}).get("username", "")
    stored = User.objects.filter(username=username).values_list("password", flat=True).first()
    return _digest(f"{username} {stored}").hex()


def hashed_address(request: HttpRequest) -> str:
    """In the shape of an IPv6 address, which is all that its column takes."""
    return str(IPv6Address(_digest(client_address(request))))


def _seconds_to_wait(request: HttpRequest, credentials: dict[str, Any] | None) -> int:
    account, address = {"username": hashed_account(request, credentials)}, {"ip_address": hashed_address(request)}
    since, waits = timezone.now() - WINDOW, [0.0]
    latest_first = AccessAttempt.objects.filter(attempt_time__gt=since).order_by("-attempt_time")
    for room, whose in ((PER_ACCOUNT_AND_ADDRESS, account | address), (PER_ACCOUNT, account), (PER_ADDRESS, address)):
        for attempt in latest_first.filter(**whose):
            if (room := room - attempt.failures_since_start) <= 0:
                waits.append((attempt.attempt_time - since).total_seconds())
                break
    return math.ceil(max(waits))


def _digest(text: str) -> bytes:
    return salted_hmac("qaeval.logins", text, algorithm="sha256").digest()[:16]
