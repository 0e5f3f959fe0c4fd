"""Writing questions beside the gold summary, and amending them after launch."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from qaeval.admin.base import DocumentPage
from qaeval.admin.uploads import TakesUploads
from qaeval.formats.cells import read_list, split_alternatives, write_alternatives
from qaeval.models import Document, Question
from qaeval.studies.marking import amendments
from qaeval.studies.material import questions

_SPARE_ROWS = 4


class QuestionForm(forms.Form):
    """A row that is wholly empty stands for no question."""

    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    text = forms.CharField(label="Question", required=False)
    answer = forms.CharField(label="Gold answer", required=False)
    alternatives = forms.CharField(
        label="Also accept", required=False, widget=forms.TextInput({"placeholder": "seven | 7 people"})
    )

    def clean(self) -> None:
        typed = {name: self.cleaned_data.get(name) for name in ("text", "answer", "alternatives")}
        for name in ("text", "answer"):
            if any(typed.values()) and not typed[name]:
                self.add_error(name, "Fill this in, or empty the whole row to remove the question.")


class Questions(DocumentPage, TakesUploads):
    name = kind = "questions"

    def context(self) -> dict[str, Any]:
        if (document := self.document()) is None:
            return {}
        stored = list(document.questions.all())
        return self.stepper(document) | {
            "questions": stored,
            "formset": self._formset(stored),
            "origins": sorted({question.origin for question in stored} - {""}),
            "editable": self.study.is_draft and not document.assignments.exists(),
        }

    def do_save(self) -> HttpResponse:
        if (document := self.document()) is None:
            raise Http404
        formset = self._formset(list(document.questions.all()))
        if not formset.is_valid():
            return self.show()
        edits = [
            questions.Edit(row["id"], row["text"], row["answer"], read_list(row["alternatives"], split_alternatives))
            for row in formset.cleaned_data
            if row.get("text")
        ]
        questions.rewrite(document, edits)
        messages.success(self.request, f"Saved the questions of {document.key}.")
        return redirect(self._after_saving(document))

    def do_accept(self) -> None:
        amendments.accept_answer(self._question(), self.request.POST.get("answer", ""), self.actor)
        messages.success(self.request, "The answer is now accepted for all systems. This is logged and reported.")

    def do_void(self) -> None:
        amendments.void(self._question(), self.request.POST.get("reason", ""), self.actor)
        messages.success(self.request, "The question is void for all systems. This is logged and reported.")

    def _question(self) -> Question:
        return self.chosen(Question.objects.filter(document__study=self.study))

    def _formset(self, stored: list[Question]) -> "forms.BaseFormSet[QuestionForm]":
        initial = [
            {"id": q.pk, "text": q.text, "answer": q.answer, "alternatives": write_alternatives(q.alternatives)}
            for q in stored
        ]
        spare = max(_SPARE_ROWS - len(stored), 2)
        return forms.formset_factory(QuestionForm, extra=spare)(self.posted("save"), initial=initial)

    def _after_saving(self, document: Document) -> str:
        if self.request.POST.get("then") == "stay":
            return self.url("questions", document.pk)
        return str(self.stepper(document)["next"] or self.url("change"))
