"""Marking one question's distinct answers at a time, blind to system and worker."""

from functools import cached_property
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string

from qaeval.admin.base import StudyPage, row_id
from qaeval.admin.merging import MergingForm
from qaeval.errors import QaevalError
from qaeval.models import AnswerGroup, Job, MarkSource, Question, Study
from qaeval.studies.core.access import locked
from qaeval.studies.core.roles import Role
from qaeval.studies.lifecycle import configuration
from qaeval.studies.marking import marking, marking_facts, standings, suggestions
from qaeval.studies.marking.marking import Round

_VALUES = {"1": 1.0, "0.5": 0.5, "0": 0.0, "": None}
_ROUNDS = {Round.FIRST: "Mark", Round.SECOND: "Mark as second marker", Round.SETTLING: "Settle disagreements"}


class RubricForm(MergingForm):
    rubric = forms.CharField(widget=forms.Textarea({"rows": 12}))


class ModeForm(MergingForm):
    marking = forms.ChoiceField(
        label="Who marks",
        choices=Study.Marking.choices,
        widget=forms.Select({"id": "mode"}),
        help_text="A person's mark always wins. A random sample of the settled marks comes to you unmarked, "
        "as an audit.",
    )


class Marking(StudyPage):
    name = "mark"
    needs = Role.MARKER

    @cached_property
    def turn(self) -> tuple[str, str]:
        """The round that the address names, and who is marking."""
        if (round := self.request.GET.get("round", Round.FIRST)) not in _ROUNDS:
            raise Http404
        return round, self.actor

    @cached_property
    def rubric(self) -> RubricForm:
        return RubricForm(self.posted("rubric"), initial={"rubric": self.study.rubric}, auto_id="rubric-%s")

    @cached_property
    def mode(self) -> ModeForm:
        return ModeForm(self.posted("choose"), initial={"marking": self.study.marking}, auto_id="mode-%s")

    def get(self, request: HttpRequest) -> HttpResponse:
        after = row_id(request.GET.get("after", ""))
        if self.item is None and (pk := marking.next_question_id(self.study, after, *self.turn)):
            return redirect(self._link(pk))
        return self.show()

    def context(self) -> dict[str, Any]:
        ids = marking.question_ids(self.study, *self.turn, totals := standings.totals(self.study))
        context = marking_facts.figures(self.study, *self.turn, totals) | {
            "round": self.turn[0],
            "rounds": _ROUNDS,
            "first": self._link(ids.first()),
            "job": self.study.jobs.filter(kind=Job.Kind.GRADE).first(),
            "grader_note": suggestions.note(self.study),
            "rubric": self.rubric,
            "mode": self.mode,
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
        scripted, seen = (
            self.request.headers.get("Accept") == "application/json",
            self.request.POST.get("seen", "")[:18],
        )
        try:
            mark = _VALUES[value], self.actor, self.turn[0]
            marking.mark_as_person(self.study, group, *mark, seen=int(seen) if seen.isdecimal() else None)
        except QaevalError as error:
            if scripted:
                return JsonResponse(self._row(group) | {"error": str(error)}, status=409)
            raise
        return JsonResponse(self._row(group)) if scripted else None

    def do_rubric(self) -> None:
        self.require(Role.COLLABORATOR)
        with locked(self.study):
            configuration.change(self.study, self.valid(self.rubric).edits(), self.actor)

    def do_suggest(self) -> None:
        self.require(Role.COLLABORATOR)
        suggestions.request(self.study, afresh=not suggestions.missing(self.study).exists())

    def do_choose(self) -> None:
        self.require(Role.COLLABORATOR)
        with locked(self.study):
            configuration.change(self.study, self.valid(self.mode).edits(), self.actor)

    def _row(self, group: AnswerGroup) -> dict[str, Any]:
        """What marking.js shows after a key press."""
        cards = marking.cards(group.question, *self.turn)
        card = next((card for card in cards if card.id == group.pk), marking.Card(group.pk, "", 0))
        figures = marking_facts.figures(self.study, *self.turn, standings.totals(self.study))
        return {
            "mark": card.mark,
            "by": card.marked_by,
            "seen": card.seen,
            "mine": card.mine,
            "marked": figures["progress"].marked,
            "groups": figures["progress"].groups,
            "facts": render_to_string("studies/parts/marking_facts.html", figures),
        }

    def _link(self, question: int | None) -> str:
        round = self.turn[0]
        return self.url("mark", question) + ("" if round == Round.FIRST else f"?round={round}") if question else ""
