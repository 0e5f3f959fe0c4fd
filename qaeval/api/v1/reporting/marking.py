"""Marking distinct answers, blind to system and worker. Markers may use every route under marking/."""

from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    FloatField,
    IntegerField,
    ListField,
    ModelSerializer,
    Serializer,
    SerializerMethodField,
)

from qaeval.api.base import StudyRoute, operation
from qaeval.api.fields import Id, Input, Number
from qaeval.api.v1.jobs import StartedSerializer
from qaeval.models import AnswerGroup, Mark, Question, Study
from qaeval.studies.core.roles import Role
from qaeval.studies.marking import marking, marking_facts, standings, suggestions


class RoundSerializer(Serializer):
    round = ChoiceField(
        Mark.Round.values,
        default=Mark.Round.FIRST,
        help_text="A second mark only measures agreement, until someone settles the disagreement.",
    )


class AfterSerializer(RoundSerializer):
    after = Id(default=0, help_text="A question to skip past.")


class MarkSerializer(Input, RoundSerializer):
    mark = FloatField(allow_null=True, min_value=0, max_value=1, help_text="1, 0.5 or 0. Null takes your mark back.")
    seen = IntegerField(
        required=False,
        min_value=0,
        help_text="The group's. If someone has marked it otherwise since, the status is 409.",
    )


class SuggestSerializer(Input):
    afresh = BooleanField(default=False, help_text="For all answers, and not only for those that lack one.")


class SavingsSerializer(Serializer):
    answers = IntegerField()
    by_grouping = IntegerField()
    by_rules = IntegerField()
    by_model = IntegerField()
    left = IntegerField(help_text="For people.")


class AuditSerializer(Serializer):
    drawn = IntegerField()
    checked = IntegerField()
    agreed = IntegerField()
    falls_short = BooleanField()


class AgreementSerializer(Serializer):
    kappa = Number(source="kappa.value")
    marked_twice = IntegerField(source="kappa.count")
    differed = IntegerField()
    unsettled = IntegerField()


class MarkingSerializer(Serializer):
    rubric = CharField()
    groups = IntegerField(help_text="The distinct answers that are for people to mark in this round.")
    unmarked = IntegerField()
    unsuggested = IntegerField()
    grader_note = CharField()
    savings = SavingsSerializer()
    audit = AuditSerializer(help_text="Of the grader's settled marks.")
    agreement = AgreementSerializer(help_text="Between two markers.")


class CardSerializer(Serializer):
    """The answers to one question that are the same after normalising."""

    id = IntegerField()
    text = CharField()
    answers = IntegerField()
    mark = Number()
    marked_by = CharField(help_text="Empty while it waits for this round's marker.")
    seen = IntegerField(help_text="Send it with your mark, so as not to replace one that you haven't seen.")
    suggestion = Number()
    confidence = Number()
    reason = CharField()
    disagreement = SerializerMethodField(help_text="When settling: each marker's mark.")

    def get_disagreement(self, card: marking.Card) -> dict[str, float | None]:
        return dict(card.disagreement)


class MarkingQuestionSerializer(ModelSerializer):
    question = CharField(source="text")
    alternatives = ListField(child=CharField())

    class Meta:
        model = Question
        fields = ["id", "question", "answer", "alternatives"]


class CardsSerializer(Serializer):
    question = MarkingQuestionSerializer(allow_null=True)
    groups = CardSerializer(many=True)


def _marks_on(question: Question) -> object:
    marked = question.groups.exclude(person_mark=None, second_mark=None).order_by("pk")
    return [question.pk, *marked.values_list("person_mark", "second_mark")]


class MarkingRoute(StudyRoute):
    def questions(self) -> QuerySet[Question]:
        return Question.objects.filter(document__study=self.study)

    def cards(self, question: Question | None, round: str) -> dict[str, Any]:
        return {"question": question, "groups": marking.cards(question, round, self.actor) if question else []}


class Marking(MarkingRoute):
    @operation(query=RoundSerializer, reply=MarkingSerializer, needs=Role.MARKER)
    def get(self, round: str) -> dict[str, Any]:
        """The rubric, how far marking has got, and how well the markers and the grader agree."""
        figures = marking_facts.figures(self.study, round, self.actor, standings.totals(self.study))
        return (
            figures
            | vars(figures["progress"])
            | {"rubric": self.study.rubric, "grader_note": suggestions.note(self.study)}
        )


class NextToMark(MarkingRoute):
    @operation(query=AfterSerializer, reply=CardsSerializer, needs=Role.MARKER)
    def get(self, round: str, after: int) -> dict[str, Any]:
        """The next question with an answer that waits for your mark. It is null once there is none."""
        pk = marking.next_question_id(self.study, after, round, self.actor)
        return self.cards(self.questions().get(pk=pk) if pk else None, round)


class MarkingQuestions(MarkingRoute):
    @operation(query=RoundSerializer, rows=MarkingQuestionSerializer, needs=Role.MARKER)
    def get(self, round: str) -> QuerySet[Question]:
        """The questions that have answers in this round, marked or not."""
        return self.questions().filter(pk__in=marking.question_ids(self.study, round, self.actor))


class Cards(MarkingRoute):
    def editable(self, study: Study) -> object:
        return _marks_on(self.chosen(self.questions()))

    @operation(query=RoundSerializer, reply=CardsSerializer, needs=Role.MARKER)
    def get(self, round: str) -> dict[str, Any]:
        """A question's distinct answers, in alphabetical order."""
        return self.cards(self.chosen(self.questions()), round)


class GroupMark(MarkingRoute):
    def editable(self, study: Study) -> object:
        return _marks_on(self.chosen(AnswerGroup.objects.filter(question__document__study=study)).question)

    @operation(body=MarkSerializer, reply=CardsSerializer, needs=Role.MARKER)
    def put(self, mark: float | None, round: str, seen: int | None = None) -> dict[str, Any]:
        """Mark a group of answers.

        This is recorded and reported as a person's mark, under your name. The reply is its question as it now stands.
        """
        group = self.chosen(AnswerGroup.objects.filter(question__document__study=self.study))
        marking.mark_as_person(self.study, group, mark, self.actor, round, seen=seen)
        return self.cards(group.question, round)


class Suggest(StudyRoute):
    @operation(body=SuggestSerializer, reply=StartedSerializer, status=202)
    def post(self, afresh: bool) -> dict[str, Any]:
        """Have the grader suggest marks. Not for markers.

        They count as marks only where they are settled, and the study's `marking` is `assisted`.
        """
        return {"jobs": [suggestions.request(self.study, afresh=afresh)]}
