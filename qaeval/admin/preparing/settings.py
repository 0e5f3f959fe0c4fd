"""The design, and the texts that workers and markers see."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse

from qaeval.admin.base import StudyPage
from qaeval.models import Study
from qaeval.studies.lifecycle import configuration


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = configuration.SETTINGS
        widgets = {name: forms.Textarea({"rows": 7}) for name in ("instructions", "consent", "rubric")} | {
            "notes": forms.Textarea({"rows": 2})
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in configuration.MARKING:  # A form that lacks them leaves them as they are.
            self.fields[name].disabled = self.is_bound and name not in self.data

    def values(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if not self.fields[name].disabled}


class Settings(StudyPage):
    name = "settings"

    @cached_property
    def form(self) -> SettingsForm:
        # A form writes to its instance while validating, so it gets one of its own.
        form = SettingsForm(self.posted("save"), instance=Study.objects.get(pk=self.study.pk))
        for name in form.fields.keys() - configuration.editable(self.study):
            form.fields[name].disabled = True
        return form

    def context(self) -> dict[str, Any]:
        groups = {
            "The study": ["name", "notes"],
            "Design": configuration.DESIGN,
            "Quality control": configuration.QUALITY,
            "What workers read": configuration.WORKER_TEXTS,
            "Marking": [*configuration.MARKING, "rubric"],
        }
        return {"groups": [(title, [self.form[name] for name in names]) for title, names in groups.items()]}

    def do_save(self) -> HttpResponse | None:
        if not self.form.is_valid():
            messages.error(self.request, "Nothing was saved. See the notes beside the fields.")
            return self.show()
        configuration.change(self.study, self.form.values(), self.actor)
        messages.success(self.request, "Saved.")
        return None
