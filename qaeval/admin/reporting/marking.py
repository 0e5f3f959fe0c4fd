"""Marking one question's distinct answers at a time, blind to system and worker."""

from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string

from qaeval.admin.base import StudyPage
from qaeval.errors import QaevalError
from qaeval.models import AnswerGroup, Job, MarkSource, Question, Study
from qaeval.studies.core.roles import Role
from qaeval.studies.lifecycle import configuration
from qaeval.studies.marking import marking, marking_facts, suggestions
from qaeval.studies.marking.marking import Round

_VALUES = {"1": 1.0, "0.5": 0.5, "0": 0.0, "": None}
_ROUNDS = {Round.FIRST: "Mark", Round.SECOND: "Mark as second marker", Round.SETTLING: "Settle disagreements"}


class Marking(StudyPage):
    name = "mark"
    needs = Role.MARKER

    @cached_property
    def turn(self) -> tuple[str, str]:
        """The round that the address names, and who is marking."""
        if (round := self.request.GET.get("round", Round.FIRST)) not in _ROUNDS:
            raise Http404
        return round, self.actor

    def get(self, request: HttpRequest) -> HttpResponse:
        after = request.GET.get("after", "")[:18]
        if self.item is None and (
            pk := marking.next_question_id(self.study, int(after) if after.isdecimal() else 0, *self.turn)
        ):
            return redirect(self._link(pk))
        return self.show()

    def context(self) -> dict[str, Any]:
        ids = marking.question_ids(self.study, *self.turn)
        context = self._figures() | {
            "round": self.turn[0],
            "rounds": _ROUNDS,
            "first": self._link(ids.first()),
            "job": self.study.jobs.filter(kind=Job.Kind.GRADE).first(),
            "unsuggested": suggestions.missing(self.study).count(),
            "grader_note": suggestions.note(self.study),
            "modes": Study.Marking.choices,
        }
        if self.item:
            question = get_object_or_404(Question, document__study=self.study, pk=self.item)
            cards = marking.cards(question, *self.turn)
            context |= {
                "question": question,
                "cards": sorted(cards, key=lambda card: card.marked_by in (MarkSource.RULE, MarkSource.MODEL)),
                "previous": self._link(ids.filter(question__lt=question.pk).last()),
                "next": self._link(ids.filter(question__gt=question.pk).first()),
                "onward": f"{self.url('mark')}?round={self.turn[0]}&after={question.pk}",
            }
        return context

    def do_mark(self) -> HttpResponse | None:
        group = self.chosen(AnswerGroup.objects.filter(question__document__study=self.study))
        if (value := self.request.POST.get("value", "?")) not in _VALUES:
            raise Http404
        scripted = self.request.headers.get("Accept") == "application/json"
        try:
            marking.mark_as_person(self.study, group, _VALUES[value], self.actor, self.turn[0])
        except QaevalError as error:
            if scripted:
                return JsonResponse({"error": str(error)}, status=409)
            raise
        if not scripted:
            return None
        card = next((card for card in marking.cards(group.question, *self.turn) if card.id == group.pk), None)
        figures = self._figures()
        return JsonResponse(
            {
                "mark": card and card.mark,
                "by": card.marked_by if card else "",
                "marked": figures["progress"].marked,
                "groups": figures["progress"].groups,
                "facts": render_to_string("studies/parts/marking_facts.html", figures),
            }
        )

    def do_rubric(self) -> None:
        self.require(Role.COLLABORATOR)
        configuration.change(self.study, {"rubric": self.request.POST.get("rubric", "")}, self.actor)

    def do_suggest(self) -> None:
        self.require(Role.COLLABORATOR)
        suggestions.request(self.study, afresh=not suggestions.missing(self.study).exists())

    def do_choose(self) -> None:
        self.require(Role.COLLABORATOR)
        configuration.change(self.study, {"marking": self.request.POST.get("marking", "")}, self.actor)

    def _figures(self) -> dict[str, Any]:
        return {
            "progress": marking.progress(self.study, *self.turn),
            "savings": marking_facts.savings(self.study),
            "audit": marking_facts.audit(self.study),
            "agreement": marking_facts.agreement(self.study),
        }

    def _link(self, question: int | None) -> str:
        round = self.turn[0]
        return self.url("mark", question) + ("" if round == Round.FIRST else f"?round={round}") if question else ""
