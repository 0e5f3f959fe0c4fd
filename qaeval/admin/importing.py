"""Making a study from an archive."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render

from qaeval.admin.base import page_url, row_id
from qaeval.errors import QaevalError
from qaeval.formats import limits
from qaeval.formats.files.reading import Upload
from qaeval.models import Study
from qaeval.studies.core import roles
from qaeval.studies.transfer import archive, background


class ImportForm(forms.Form):
    file = forms.FileField(label="Archive", widget=forms.FileInput({"accept": ".zip"}))
    slug = forms.SlugField(label="Short name", max_length=80, required=False, help_text="If empty: as in the archive.")
    clone = forms.BooleanField(
        label="Leave out the answers, to run the study again",
        required=False,
        help_text="Otherwise it comes with its answers and marks, and closed if it was launched.",
    )


def import_archive(request: Any) -> HttpResponse:
    if not roles.may_create(request.user):
        raise PermissionDenied
    context: dict[str, Any] = {"opts": Study._meta, "title": "Import a study archive"}
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        try:
            return _import(request, *(form.cleaned_data[name] for name in ("file", "slug", "clone")))
        except QaevalError as error:
            messages.error(request, str(error))
    if number := row_id(request.GET.get("load", "")):
        context["loads"] = background.imports_of(request.user).filter(pk=number)
    return render(request, "studies/import.html", admin.site.each_context(request) | context | {"form": form})


def _import(request: Any, file: Any, slug: str, clone: bool) -> HttpResponse:
    limits.check_size(file.name, file.size)
    if file.size > background.LARGE:
        job = background.request_import(Upload(file.name, file.read()), request.user, slug, clone=clone)
        return redirect(f"{request.path}?load={job.pk}")
    made = archive.unpack(file, file.name, slug, clone=clone, owner=request.user, actor=request.user.username)
    messages.success(request, made.message)
    for warning in made.warnings:
        messages.warning(request, warning)
    return redirect(page_url(made.study, "change" if clone else "results"))
