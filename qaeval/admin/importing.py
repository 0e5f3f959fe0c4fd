"""Making a study from an archive."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render

from qaeval.admin.base import page_url
from qaeval.errors import QaevalError
from qaeval.formats import limits
from qaeval.models import Study
from qaeval.studies.core import roles
from qaeval.studies.transfer import archive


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
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        file, slug, clone = (form.cleaned_data[name] for name in ("file", "slug", "clone"))
        try:
            limits.check_size(file.name, file.size)
            made = archive.unpack(file, file.name, slug, clone=clone, owner=request.user, actor=request.user.username)
        except QaevalError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, made.message)
            for warning in made.warnings:
                messages.warning(request, warning)
            return redirect(page_url(made.study, "change" if clone else "results"))
    context = {"opts": Study._meta, "title": "Import a study archive", "form": form}
    return render(request, "studies/import.html", admin.site.each_context(request) | context)
