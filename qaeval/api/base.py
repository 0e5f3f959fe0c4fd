"""What every route shares: access to its study, and one declaration for its checks, its reply and its schema."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from qaeval.api import versions
from qaeval.api.errors import ErrorSerializer
from qaeval.models import Study
from qaeval.recruiters.base import public_url
from qaeval.studies.core import locking, roles
from qaeval.studies.core.roles import Role

Row = TypeVar("Row", bound=Model)
Handler = Callable[..., Any]


class _IgnoreAccept(DefaultContentNegotiation):
    """A route has one kind of reply, so `Accept: text/csv` on a download is no reason to refuse it."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class Route(GenericAPIView):
    content_negotiation_class: Any = _IgnoreAccept
    http_method_names = ["get", "post", "put", "patch", "delete", "head"]

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def actor(self) -> str:
        return self.user.get_username()

    @property
    def base_url(self) -> str:
        return public_url(self.request.build_absolute_uri("/"))

    def complete(self, page: list[Any]) -> Iterable[Any]:
        """Adds to a list's rows what is fetched for one page at a time."""
        return page

    def answer(self, work_out: Callable[[], HttpResponseBase]) -> HttpResponseBase:
        return work_out()

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Response:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)


class StudyRoute(Route):
    """A study that the user has no role in doesn't exist."""

    study: Study
    role: Role

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.study = get_object_or_404(roles.visible(self.user), slug=kwargs["study"])
        self.role = roles.of(self.user, self.study)
        self.require(getattr(getattr(self, str(request.method).lower(), None), "needs", Role.COLLABORATOR))

    def require(self, role: Role) -> None:
        if self.role < role:
            raise PermissionDenied(f"A study's {self.role.name.lower()} can't do this.")

    def editable(self, study: Study) -> object:
        """What a PUT or PATCH on this route would overwrite, if it is less than the whole study."""
        return None

    def answer(self, work_out: Callable[[], HttpResponseBase]) -> HttpResponseBase:
        """A reply's ETag is never newer than its content."""
        if self.request.method in ("GET", "HEAD"):
            tag, response = versions.tag(self.study, self.editable(self.study)), work_out()
            response["ETag"] = tag
            return response
        if (header := self.request.headers.get("If-Match")) is None:
            return work_out()
        partly = self.request.method in ("PUT", "PATCH")
        with locking.expecting(self.study, versions.check(header, self.editable if partly else lambda _: None)):
            if not partly:
                return work_out()
            with locking.locked(self.study):  # These are short.
                response = work_out()
                self.study.refresh_from_db()
                response["ETag"] = versions.tag(self.study, self.editable(self.study))
                return response

    def chosen(self, rows: QuerySet[Row]) -> Row:
        """The row that the address names. `rows` must be the study's own."""
        return get_object_or_404(rows, pk=self.kwargs["id"])

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Response:
        """Every reply says whether the study is simulated."""
        if isinstance(data := getattr(response, "data", None), dict):
            data.setdefault("simulated", self.study.simulated)
        return super().finalize_response(request, response, *args, **kwargs)


def operation(
    *,
    names: Mapping[str, Collection[str]] | None = None,
    body: type[Serializer] | None = None,
    query: type[Serializer] | None = None,
    reply: type[Serializer] | None = None,
    rows: type[Serializer] | None = None,
    file_types: Iterable[str] = (),
    status: int = 200,
    needs: Role = Role.COLLABORATOR,
) -> Callable[[Handler], Handler]:
    """The method gets the checked `body` and `query` as keywords, and the parts of the address that `names` lists.

    Its docstring describes it in the schema.
    It returns the object for `reply`, or all the `rows` to page, or a response with a file, or else nothing.
    A reply that has `jobs` gets the status 202, and the first job's address as its Location.
    """
    responses: dict[Any, Any] = {(status, kind): bytes for kind in file_types}
    if rows or reply:
        responses[status] = rows(many=True) if rows else reply
    if reply and "jobs" in reply().fields:
        responses[202] = reply
    responses = (responses or {204: None}) | {"default": ErrorSerializer}

    parameters: list[Any] = [OpenApiParameter(name, str, "path", enum=list(of)) for name, of in (names or {}).items()]

    def decorate(method: Handler) -> Handler:
        @extend_schema(request=body, parameters=parameters + [query] * bool(query), responses=responses)
        @wraps(method)
        def handler(view: Route, request: Request, **path: Any) -> HttpResponseBase:
            values = {}
            for name, known in (names or {}).items():
                if path[name] not in known:
                    raise NotFound(f"There is no {name} {path[name]!r}. Choose from: {', '.join(known)}.")
                values[name] = path[name]
            for declared, data in ((query, request.query_params), (body, body and request.data)):
                if declared:
                    checked = declared(data=data, partial=request.method == "PATCH")
                    checked.is_valid(raise_exception=True)
                    values |= checked.validated_data
            return view.answer(lambda: respond(view, values))

        def respond(view: Route, values: dict[str, Any]) -> HttpResponseBase:
            result, context = method(view, **values), {"request": view.request, "view": view}
            if rows:
                page = view.complete(list(view.paginate_queryset(result) or ()))
                return view.get_paginated_response(rows(page, many=True, context=context).data)
            if not reply:
                return result or Response(status=204)
            data = reply(result, context=context).data
            if jobs := data.get("jobs"):
                return Response(data, 202, headers={"Location": jobs[0]["url"]})
            return Response(data, status)

        handler.needs = needs  # type: ignore[attr-defined]
        return handler

    return decorate
