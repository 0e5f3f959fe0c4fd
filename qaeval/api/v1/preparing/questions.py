"""Writing questions, and amending them after launch."""

from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import CharField, ListField, ModelSerializer, Serializer

from qaeval.api.base import StudyRoute, operation
from qaeval.api.fields import Id, Input
from qaeval.models import Question, Study
from qaeval.studies.marking import amendments
from qaeval.studies.material import questions


class QuestionSerializer(ModelSerializer):
    document_key = CharField(source="document.key")
    question = CharField(source="text")
    alternatives = ListField(child=CharField())

    class Meta:
        model = Question
        fields = [
            "id",
            "document",
            "document_key",
            "question",
            "answer",
            "alternatives",
            "origin",
            "void_reason",
            "outdated",
        ]


class QuestionSetSerializer(Serializer):
    questions = QuestionSerializer(many=True)


class QuestionEditSerializer(Input):
    id = Id(default=None, allow_null=True, help_text="That of the question to change. None for a new one.")
    question = CharField(source="text")
    answer = CharField()
    alternatives = ListField(child=CharField(), default=list)


class QuestionEditsSerializer(Input):
    questions = ListField(child=QuestionEditSerializer(), source="edits", max_length=1000)


class AcceptedAnswerSerializer(Input):
    answer = CharField()


class VoidSerializer(Input):
    reason = CharField()


def _of(study: Study) -> QuerySet[Question]:
    rows = Question.objects.filter(document__study=study).select_related("document")
    return rows.defer("document__sentences", "document__highlights")


class Questions(StudyRoute):
    @operation(rows=QuestionSerializer)
    def get(self) -> QuerySet[Question]:
        """The questions of all documents."""
        return _of(self.study)


class DocumentQuestions(StudyRoute):
    def editable(self, study: Study) -> object:
        asked = _of(study).filter(document=self.chosen(study.documents.all()))
        return list(asked.values_list("pk", "text", "answer", "alternatives", "outdated"))

    @operation(reply=QuestionSetSerializer)
    def get(self) -> Any:
        """A document's questions."""
        return self.chosen(self.study.documents.all())

    @operation(body=QuestionEditsSerializer, reply=QuestionSetSerializer)
    def put(self, edits: list[dict[str, Any]]) -> Any:
        """Make these the document's questions. Any others are removed."""
        document = self.chosen(self.study.documents.all())
        questions.rewrite(document, [questions.Edit(**edit) for edit in edits], self.actor)
        return document


class AcceptAnswer(StudyRoute):
    @operation(body=AcceptedAnswerSerializer, reply=QuestionSerializer)
    def post(self, answer: str) -> Question:
        """Accept another answer, for all systems.

        This works after launch. It is logged, and reported with the results.
        """
        amendments.accept_answer(self.chosen(_of(self.study)), answer, self.actor)
        return self.chosen(_of(self.study))


class VoidQuestion(StudyRoute):
    @operation(body=VoidSerializer, reply=QuestionSerializer)
    def post(self, reason: str) -> Question:
        """Leave a question out of every score.

        This works after launch. It is logged, and reported with the results.
        """
        amendments.void(self.chosen(_of(self.study)), reason, self.actor)
        return self.chosen(_of(self.study))
