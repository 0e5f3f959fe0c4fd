"""The form for one document's questions."""

from dataclasses import replace
from typing import Any

from django import forms

from qaeval.admin.merging import MergingForm
from qaeval.formats.cells import read_list, split_alternatives, write_alternatives
from qaeval.models import Question
from qaeval.phrases import with_plain_line_ends
from qaeval.studies.material.questions import Edit, wording

_SPARE_ROWS = 4
_TEXTS = ("text", "answer", "alternatives")


class QuestionForm(MergingForm):
    """A row. One that is wholly empty stands for no question."""

    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    text = forms.CharField(label="Question", required=False)
    answer = forms.CharField(label="Gold answer", required=False)
    alternatives = forms.CharField(
        label="Also accept", required=False, widget=forms.TextInput({"placeholder": "seven | 7 people"})
    )
    remove = forms.BooleanField(label="Remove this question", required=False)

    def __init__(self, *args: Any, question: Question | None = None, **kwargs: Any) -> None:
        self.question = question
        super().__init__(*args, **kwargs | {"initial": question and _values(question), "empty_permitted": False})
        self._before = self.shown
        self._is_gone = question is None and bool(self["id"].data)
        if self._is_gone:
            self._as_new()
        if question is None:
            del self.fields["remove"]

    def _as_new(self) -> None:
        """Someone has removed its question. If its user changed it, the row becomes a new question."""
        self._is_gone = not self["remove"].data and any(map(self.is_edited, _TEXTS))
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        for name in ("id", "seen", *(() if self._is_gone else _TEXTS)):
            data[self.add_prefix(name)] = ""
        self.data = data

    @property
    def removes(self) -> bool:
        """A script, which says nothing of what it saw, may also empty the row."""
        return bool(self.cleaned_data.get("remove")) or (self._before is None and self._is_empty)

    @property
    def _is_empty(self) -> bool:
        return not any(map(self.cleaned_data.get, _TEXTS))

    def clean(self) -> None:
        if self._is_gone and self._before is not None:
            self.add_error("text", "Someone has just removed this question. Save again to add your version.")
        if self.removes:
            if self._before not in (None, self.shown):  # By now `shown` is what is stored.
                self.add_error("remove", "Someone has just changed this question. Save again to remove it anyway.")
        elif self.question or not self._is_empty:
            advice = 'tick "Remove this question"' if self.question else "empty the whole row"
            for name in ("text", "answer"):
                if not self.cleaned_data.get(name):
                    self.add_error(name, f"Fill this in, or {advice}.")

    def edit(self) -> Edit:
        """What was left alone stays exactly as it is stored."""
        typed: dict[str, Any] = {
            name: with_plain_line_ends(text) for name, text in self.edits().items() if name in _TEXTS
        }
        if "alternatives" in typed:
            typed["alternatives"] = read_list(typed["alternatives"], split_alternatives)
        return replace(_as_it_is(self.question or Question()), **typed)


class Editor(forms.BaseFormSet):
    """A row goes with its question by id, so a question that the page didn't show is left alone."""

    stored: dict[int, Question]

    @classmethod
    def of(cls, questions: list[Question], data: Any) -> Any:
        spare = max(_SPARE_ROWS - len(questions), 2)
        editor: Any = forms.formset_factory(QuestionForm, cls, extra=spare)(data, initial=list(map(_values, questions)))
        editor.stored = {question.pk: question for question in questions}
        return editor

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        if not self.is_bound:
            return {"question": dict(enumerate(self.stored.values())).get(index or 0)}
        ids = {str(pk): question for pk, question in self.stored.items()}
        return {"question": ids.get(self.data.get(f"{self.add_prefix(index or 0)}-id", ""))}

    def edits(self) -> list[Edit]:
        """All the questions that the document is to have."""
        kept, new = {pk: _as_it_is(question) for pk, question in self.stored.items()}, []
        for row in self.forms:
            if row.question and row.removes:
                kept.pop(row.question.pk, None)
            elif row.question:
                kept[row.question.pk] = row.edit()
            elif (edit := row.edit()).text:
                new.append(edit)
        # A page that is sent again, after Back, still has the rows that it added.
        present = [(wording(edit.text), edit.answer, edit.alternatives) for edit in kept.values()]
        return [*kept.values(), *(e for e in new if (wording(e.text), e.answer, e.alternatives) not in present)]


def _as_it_is(question: Question) -> Edit:
    return Edit(question.pk, question.text, question.answer, question.alternatives)


def _values(question: Question) -> dict[str, Any]:
    alternatives = write_alternatives(question.alternatives)
    return {"id": question.pk, "text": question.text, "answer": question.answer, "alternatives": alternatives}
