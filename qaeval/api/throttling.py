"""A limit on each user's requests, shared by all web processes."""

from typing import Any

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from qaeval.safety import rates


class PerUser(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        limit = settings.QAEVAL_API_REQUESTS_PER_MINUTE
        self.seconds = rates.wait(f"api {request.user.pk}", limit, 60) if limit > 0 else 0.0
        return not self.seconds

    def wait(self) -> float:
        return self.seconds
