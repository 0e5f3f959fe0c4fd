"""One shape for every failure."""

import logging
import math
from collections.abc import Iterator
from typing import Any

from django.core import exceptions as django
from django.http import Http404, HttpRequest, JsonResponse, UnreadablePostError
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions
from rest_framework.serializers import CharField, DictField, ListField, Serializer

from qaeval.errors import FileError, Missing, QaevalError, Stale

logger = logging.getLogger(__name__)

_CODES = {
    400: "malformed",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    415: "unsupported_media_type",
    429: "throttled",
}


class FaultSerializer(Serializer):
    code = CharField(help_text="For programs, such as invalid, refused or not_found.")
    message = CharField(help_text="For people.")
    details = DictField(child=ListField(child=CharField()), help_text="With invalid: each wrong field's messages.")


class ErrorSerializer(Serializer):
    error = FaultSerializer()


def handle(error: Exception, context: dict[str, Any]) -> JsonResponse:
    match error:
        case exceptions.ValidationError():
            details = dict(_by_field(error.detail))
            return _reply(400, "invalid", " ".join(f"{n}: {' '.join(texts)}" for n, texts in details.items()), details)
        case exceptions.APIException():
            response = _reply(error.status_code, _CODES.get(error.status_code, error.default_code), str(error.detail))
            if challenge := getattr(error, "auth_header", None):
                response["WWW-Authenticate"] = challenge
            if wait := getattr(error, "wait", None):
                response["Retry-After"] = math.ceil(wait)
            return response
        case Missing():
            return _reply(404, "not_found", str(error))
        case Stale():
            return _reply(412 if "If-Match" in context["request"].headers else 409, "stale", str(error))
        case QaevalError():
            return _reply(400, "bad_file" if isinstance(error, FileError) else "refused", str(error))
        case Http404() | django.ObjectDoesNotExist():
            return _reply(404, "not_found", "There is no such thing, or it is in a study that you have no part in.")
        case django.RequestDataTooBig():
            return _reply(413, "too_large", "The body is too large. Send bulk data as a file upload.")
        case django.SuspiciousOperation() | django.BadRequest() | UnreadablePostError():
            return _reply(400, "malformed", "The request can't be read.")
    logger.error("%s failed", context["request"].path, exc_info=error)
    return _reply(500, "server_error", "Something went wrong on the server. Its log says what.")


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    return _reply(404, "not_found", "There is no such route. /api/docs/ lists them; all but files end in a slash.")


def _reply(status: int, code: str, message: str, details: dict[str, list[str]] | None = None) -> JsonResponse:
    return JsonResponse({"error": {"code": code, "message": message, "details": details or {}}}, status=status)


def _by_field(detail: Any, *path: object) -> Iterator[tuple[str, list[str]]]:
    """A nested field is named by its path, such as questions.0.answer."""
    if isinstance(detail, list) and all(isinstance(text, str) for text in detail):
        if detail:
            yield ".".join(map(str, path)), detail
        return
    for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        yield from _by_field(inner, *path, name)
