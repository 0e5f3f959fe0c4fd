"""Choosing systems, watching generation, and reading summaries side by side."""

from typing import Any

from django.contrib import messages

from oracles import registry
from qaeval.admin.base import DocumentPage
from qaeval.admin.uploads import TakesUploads
from qaeval.errors import QaevalError
from qaeval.models import Job
from qaeval.studies import generation, summaries


class Systems(TakesUploads):
    name = "systems"
    kind = "summaries"

    def context(self) -> dict[str, Any]:
        jobs = {job.target: job for job in self.study.jobs.filter(kind=Job.Kind.GENERATE)}
        systems = list(generation.systems_with_progress(self.study))
        taken = {system.name for system in systems}
        return {
            "rows": [(system, jobs.get(system.name)) for system in systems],
            "total": self.study.documents.count(),
            "offered": [summarizer for name, summarizer in registry.available().items() if name not in taken],
            "failures": generation.failures(self.study)[:100],
            "working": not all(job.settled for job in jobs.values()),
        }

    def do_generate(self) -> None:
        if not (names := self.request.POST.getlist("systems")):
            raise QaevalError("Tick at least one system.")
        generation.request(self.study, names)

    def do_remove(self) -> None:
        system = self.chosen(self.study.systems.all())
        summaries.remove_system(system)
        messages.success(self.request, f"Removed {system.name}.")


class Summaries(DocumentPage):
    name = "summaries"

    def context(self) -> dict[str, Any]:
        if (document := self.document()) is None:
            return {}
        made = {summary.system_id: summary for summary in document.summaries.all()}
        columns = [(system, made.get(system.pk)) for system in self.study.systems.all()]
        return self.stepper(document) | {"columns": columns, "questions": document.questions.all()}
