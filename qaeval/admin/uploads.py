"""The upload box that several pages have."""

from typing import ClassVar

from django.contrib import messages

from qaeval.admin.base import StudyPage
from qaeval.errors import QaevalError
from qaeval.formats.reading import Upload
from qaeval.studies import loading
from qaeval.studies.outcome import Outcome


class TakesUploads(StudyPage):
    kind: ClassVar[str]

    def do_upload(self) -> None:
        data, file = self.request.POST, self.request.FILES.get("file")
        if file is None:
            raise QaevalError("Choose a file first.")
        outcome = loading.load(
            self.study.slug,
            self.kind,
            Upload(file.name or "the file", file.read()),
            replace="replace" in data,
            system=data.get("system", "").strip(),
            column=data.get("column", "").strip(),
            mapping=data.get("mapping", "").strip().splitlines(),
            as_typed="as_typed" in data,
            skip_unknown="skip_unknown" in data,
            actor=self.actor,
        )
        self.report(outcome)

    def report(self, outcome: Outcome) -> None:
        messages.success(self.request, str(outcome))
        for warning in outcome.warnings:
            messages.warning(self.request, warning)
