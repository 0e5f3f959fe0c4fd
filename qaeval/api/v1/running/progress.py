"""How far the crowd has got."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DictField,
    IntegerField,
    ListField,
    Serializer,
)

from qaeval.api.base import StudyRoute, operation
from qaeval.api.v1.running.launch import worker_url
from qaeval.models import Document, Study
from qaeval.recruiters import registry
from qaeval.studies.crowd import progress
from qaeval.studies.lifecycle import steps


class CellSerializer(Serializer):
    done = IntegerField()
    held = IntegerField(help_text="Tasks that someone is doing now.")


class StepSerializer(Serializer):
    title = CharField()
    text = CharField()
    waiting = BooleanField(help_text="It will change by itself.")


class ProgressSerializer(CellSerializer):
    tasks = IntegerField()
    surplus = IntegerField(help_text="Stored and paid, but not counted.")
    workers = IntegerField()
    state = ChoiceField(Study.State.values)
    worker_url = CharField(allow_blank=True)
    status = ListField(child=CharField(), help_text="The recruiter's, in words.")
    next_step = StepSerializer()


class DocumentProgressSerializer(Serializer):
    document = IntegerField()
    document_key = CharField()
    systems = DictField(child=CellSerializer())


class Progress(StudyRoute):
    @operation(reply=ProgressSerializer)
    def get(self) -> dict[str, Any]:
        """The tasks done in all, and what the study needs next."""
        study = self.study
        return vars(progress.totals(study)) | {
            "state": study.state,
            "worker_url": worker_url(self),
            "status": registry.status(study, self.user),
            "next_step": steps.next_step(study),
        }


class DocumentProgress(StudyRoute):
    @operation(rows=DocumentProgressSerializer)
    def get(self) -> QuerySet[Document]:
        """The tasks done on each summary."""
        return self.study.documents.only("study", "key")

    def complete(self, page: list[Document]) -> Iterable[dict[str, Any]]:
        systems = list(self.study.systems.all())
        for document, cells in progress.grid(self.study, page, systems):
            by_name = {system.name: cell for system, cell in zip(systems, cells, strict=True)}
            yield {"document": document.pk, "document_key": document.key, "systems": by_name}
