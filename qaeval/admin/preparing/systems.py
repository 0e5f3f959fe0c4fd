"""Choosing systems, watching generation, and reading summaries side by side."""

from itertools import repeat
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages

from qaeval.admin.base import DocumentPage
from qaeval.admin.merging import MergingForm
from qaeval.admin.uploads import TakesUploads
from qaeval.errors import QaevalError
from qaeval.models import Document, Job, Study, Summary, System
from qaeval.studies.core import roles
from qaeval.studies.core.access import editing
from qaeval.studies.material import generation, presentation, summaries
from summarizers.labels import Labels
from summarizers.objectives import registry as objectives
from summarizers.optimizers import OPTIMIZERS
from summarizers.settings import OPTIONS

_COMPOSED = ("objective", "optimizer", "words")


class OptionsForm(MergingForm):
    def __init__(self, system: System, data: Any = None) -> None:
        super().__init__(data, initial=system.options, auto_id=f"%s-{system.pk}")
        self.system = system
        for name in generation.option_names(system):
            box: forms.Widget = forms.TextInput({"placeholder": "default"})
            if name == "checkpoint":
                box = forms.Select(choices=_checkpoints(system).items())
            about = OPTIONS[name]
            self.fields[name] = forms.CharField(label=about.label, help_text=about.help, required=False, widget=box)


class Systems(TakesUploads):
    name = "systems"
    kind = "summaries"
    sent: OptionsForm | None = None

    def context(self) -> dict[str, Any]:
        jobs = {job.target: job for job in self.study.jobs.filter(kind=Job.Kind.GENERATE)}
        systems = list(generation.systems_with_progress(self.study))
        taken = {system.name for system in systems}
        return {
            "rows": [(system, jobs.get(system.name), self._form(system)) for system in systems],
            "total": self.study.documents.count(),
            "offered": [summarizer for summarizer in generation.offered() if summarizer.name not in taken],
            "objectives": objectives.available().values(),
            "optimizers": OPTIMIZERS,
            "budget": OPTIONS["words"],
            "composed": self.posted("compose") or {},
            "failures": generation.failures(self.study)[:100],
            "working": not all(job.settled for job in jobs.values()),
        }

    def do_generate(self) -> None:
        if not (names := [name.strip() for name in self.request.POST.getlist("systems") if name.strip()]):
            raise QaevalError("Tick at least one system, or type its name.")
        generation.add(self.study, names, user=self.user)

    def do_compose(self) -> None:
        """Add the system that an objective and an optimizer make."""
        objective, optimizer, words = (self.request.POST.get(name, "").strip() for name in _COMPOSED)
        name = objectives.PREFIX + objective + (f"/{optimizer}" if optimizer else "")
        generation.add(self.study, [name], {"words": words} if words else {}, user=self.user)

    def do_configure(self) -> None:
        with editing(self.study):
            system = self.chosen(self.study.systems.filter(generated=True))
            self.sent = OptionsForm(system, self.request.POST)
            generation.add(self.study, [system.name], self.valid(self.sent).edits(), replace=True, user=self.user)

    def _form(self, system: System) -> OptionsForm | None:
        if self.sent and self.sent.system == system:
            return self.sent
        return OptionsForm(system) if generation.option_names(system) else None

    def do_remove(self) -> None:
        system = self.chosen(self.study.systems.all())
        summaries.remove_system(system, self.actor)
        messages.success(self.request, f"Removed {system.name}.")


def _checkpoints(system: System) -> dict[str, str]:
    paths = [*roles.checkpoints(), system.options.get("checkpoint")]
    return {"": "The shipped one"} | {path: Path(path).name for path in paths if path}


class Summaries(DocumentPage):
    name = "summaries"

    def context(self) -> dict[str, Any]:
        if (document := self.document()) is None:
            return {}
        made = {summary.system_id: summary for summary in document.summaries.all()}
        columns = [_column(self.study, system, made.get(system.pk), document) for system in self.study.systems.all()]
        marked = [column for column in columns if column["pieces"]]
        shown = next((c for c in marked if str(c["system"].pk) == self.request.GET.get("system")), None)
        shown = shown or next((column for column in marked if column["shortened"]), None) or next(iter(marked), None)
        return self.stepper(document) | {
            "columns": columns,
            "questions": document.questions.all(),
            "marked": marked,
            "shown": shown,
            "article": zip(document.sentences, shown["pieces"] if shown else repeat(None), strict=False),
        }


def _column(study: Study, system: System, summary: Summary | None, document: Document) -> dict[str, Any]:
    labels = Labels(**summary.labels) if summary and summary.labels else None
    return {
        "system": system,
        "summary": summary,
        "sentences": summary and presentation.shown(study, summary, document),
        "pieces": labels and labels.pieces(document.sentences),
        "shortened": labels and not all(map(all, labels.y)),
    }
