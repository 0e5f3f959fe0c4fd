"""Which objectives rank summaries as the study's readers do."""

from typing import Any

from django.http import HttpResponseBase
from rest_framework.serializers import BooleanField, CharField, DictField, IntegerField, ListField

from qaeval.analysis import figures
from qaeval.api.base import StudyRoute, operation
from qaeval.api.v1.jobs import StartedSerializer
from qaeval.api.v1.reporting.downloads import Download
from qaeval.api.v1.reporting.results import ViewSerializer, records
from qaeval.errors import QaevalError
from qaeval.formats.output.writing import csv_lines
from qaeval.models import Study
from qaeval.studies.publishing import exports
from qaeval.studies.results import objectives

_TYPES = {"csv": exports.FORMATS["csv"].content_type, **figures.FORMATS}


def _judge(study: Study, view: exports.View) -> objectives.Judging:
    return objectives.judge(study, all_systems=view.with_references, without_exclusions=view.without_exclusions)


class JudgingSerializer(StartedSerializer):
    systems = ListField(child=CharField())
    left_out = ListField(child=CharField())
    documents = IntegerField()
    provisional = BooleanField()
    notes = ListField(child=CharField())
    objectives = ListField(
        child=DictField(), help_text="Empty while a job scores them, or if no document has two scored summaries."
    )


class Objectives(StudyRoute):
    @operation(query=ViewSerializer, reply=JudgingSerializer)
    def get(self, **flags: bool) -> dict[str, Any]:
        """Each objective's agreement with the study's scores.

        A large study gives a job first. Ask again once that has finished.
        """
        judging = _judge(self.study, exports.View(**flags))
        rows = [] if judging.table is None else records(judging.as_table())
        return vars(judging) | {"objectives": rows, "jobs": [judging.job] if judging.job else []}

    @operation(reply=StartedSerializer, status=202)
    def post(self) -> dict[str, Any]:
        """Score the summaries under each objective, such as after that job has failed."""
        return {"jobs": [objectives.request(self.study)]}


class ObjectivesFile(Download):
    @operation(names={"extension": _TYPES}, query=ViewSerializer, file_types=_TYPES.values())
    def get(self, extension: str, **flags: bool) -> HttpResponseBase:
        """That table as CSV, or its plot."""
        judging = _judge(self.study, view := exports.View(**flags))
        if judging.table is None:
            cause = "its job has not finished" if judging.job else "no document has two scored summaries"
            raise QaevalError(f"There is no table of objectives yet, as {cause}.")
        content = csv_lines(judging.as_table()) if extension == "csv" else judging.plot(extension)
        return self.file(content, _TYPES[extension], "objectives", view, extension)
