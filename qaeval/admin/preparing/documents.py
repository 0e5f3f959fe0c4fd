"""Uploading, pasting and removing documents."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, OuterRef
from django.db.models.functions import Coalesce

from qaeval.admin.uploads import TakesUploads
from qaeval.formats.kinds.records import LONGEST_NAME, document_record
from qaeval.formats.rows import Place, Row
from qaeval.models import Question
from qaeval.phrases import count
from qaeval.studies.material import documents


class PasteForm(forms.Form):
    id = forms.CharField(max_length=LONGEST_NAME)
    article = forms.CharField(widget=forms.Textarea({"rows": 8}))
    highlights = forms.CharField(label="Gold summary", widget=forms.Textarea({"rows": 3}))
    source = forms.CharField(required=False, max_length=LONGEST_NAME, help_text="Optional, such as cnn or dailymail.")


class Documents(TakesUploads):
    name = kind = "documents"

    @cached_property
    def paste(self) -> PasteForm:
        return PasteForm(self.posted("paste"))

    def context(self) -> dict[str, Any]:
        asked = Question.objects.filter(document=OuterRef("pk")).values("document").annotate(number=Count("pk"))
        rows = self.study.documents.annotate(question_count=Coalesce(asked.values("number"), 0))
        return {
            "page": self.paged(rows),
            "paste": self.paste,
            "unasked": documents.without_questions(self.study).count(),
        }

    def do_paste(self) -> None:
        record = document_record(Row(Place("Not added"), self.valid(self.paste).cleaned_data))
        self.report(documents.add(self.study, [record]))

    def do_remove(self) -> None:
        document = self.chosen(self.study.documents.all())
        documents.remove(self.study, self.study.documents.filter(pk=document.pk), self.actor)
        messages.success(self.request, f"Removed {document.key}.")

    def do_prune(self) -> None:
        removed = documents.remove(self.study, documents.without_questions(self.study), self.actor)
        messages.success(self.request, f"Removed {count(removed, 'document')}.")
