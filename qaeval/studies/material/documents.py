"""Adding and removing a study's documents."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from functools import partial

from django.db.models import QuerySet

import summarizers
from qaeval.errors import QaevalError
from qaeval.formats.kinds.records import DocumentRecord
from qaeval.formats.rows import Place
from qaeval.models import Document, Question, Study, Summary
from qaeval.phrases import count, listing, quoted
from qaeval.studies.core.access import editing, log, require_draft
from qaeval.studies.core.chunks import chunks
from qaeval.studies.material import lookalikes, plans
from qaeval.studies.material.outcome import Outcome
from summarizers.text import text_hash

_SAME_ARTICLE = 0.8
"""The share of their words that two versions of one article have in common."""


def as_plain(document: Document) -> summarizers.Document:
    return summarizers.Document(document.key, tuple(document.sentences), document.source, tuple(document.highlights))


def ids_by_key(study: Study) -> dict[str, int]:
    return dict(study.documents.values_list("key", "pk"))


def id_for(key: str, ids: Mapping[str, int], place: Place, hint: str = "") -> int:
    if key not in ids:
        if twin := lookalikes.among(key, ids):
            hint = f"It has {quoted(twin)}, and an id must be spelled exactly so."
        raise place.error(f"the study has no document {quoted(key)}. {hint or 'Load the documents first.'}")
    return ids[key]


def add(study: Study, records: Sequence[DocumentRecord], *, replace: bool = False) -> Outcome:
    """With `replace`, the records become the whole set. A changed document keeps its questions, not its summaries."""
    return plans.carry_out(study, partial(plan, study, records, replace=replace))


def plan(study: Study, records: Sequence[DocumentRecord], *, replace: bool = False) -> plans.Plan:
    require_draft(study)
    outcome, new, changed, other = Outcome("documents"), [], [], []
    seen: dict[str, DocumentRecord] = {}
    existing = {document.key: document for document in study.documents.all()}
    for record in records:
        plain = dataclasses.replace(record.document, highlights_joined=False)  # A study doesn't store this.
        first = seen.setdefault(plain.id, record)
        if first.document != record.document:
            raise record.place.error(f"the id {quoted(plain.id)} is also that of {first.place}.")
        stored = existing.get(plain.id)
        if first is not record or (stored and as_plain(stored) == plain):
            outcome.unchanged += 1
        elif stored is None:
            new.append(_fill(Document(study=study, key=plain.id), plain))
        elif not replace:
            raise record.place.error(
                f"the study has a different document with the id {quoted(plain.id)}. "
                "Use another id, or replace the documents."
            )
        else:
            if _says_otherwise(as_plain(stored), plain):
                other.append(stored.pk)
            changed.append(_fill(stored, plain))
    gone = [document.pk for key, document in existing.items() if replace and key not in seen]
    for some in chunks([document.pk for document in changed]):
        _refuse_if_answered(study.documents.filter(pk__in=some))
    outcome.added, outcome.changed, outcome.removed, outcome.removals = len(new), len(changed), len(gone), removal(gone)
    if made := sum(Summary.objects.filter(document__in=some).count() for some in chunks(changed)):
        outcome.removals.append(f"{count(made, 'summary', 'summaries')} of {count(len(changed), 'changed document')}")
    if changed:
        outcome.warnings.append("The summaries of the changed documents were removed. Generate or load them again.")
    if asked := sum(Question.objects.filter(document__in=some).count() for some in chunks(other)):
        outcome.warnings.append(
            f"{count(asked, 'question')} may not fit the new texts. Check and save them, or load them again, "
            "before you launch."
        )
    if bare := [key for key, record in seen.items() if not record.document.highlights]:
        outcome.warnings.append(f"No gold summary for {count(len(bare), 'document')}: {listing(bare)}.")

    def write() -> None:
        for document in changed:
            document.save()
        for some in chunks(changed):
            Summary.objects.filter(document__in=some).delete()
        for ids in chunks(other):
            Question.objects.filter(document__in=ids).update(outdated=True)
        delete(gone)
        Document.objects.bulk_create(new, batch_size=500)

    return plans.Plan(outcome, write)


def without_questions(study: Study) -> QuerySet[Document]:
    return study.documents.exclude(questions__void_reason="")


def remove(study: Study, documents: QuerySet[Document], actor: str = "") -> int:
    """Remove documents with their questions and summaries, and say how many."""
    with editing(study):
        for what in removal(ids := list(documents.values_list("pk", flat=True))):
            log(study, f"Removed {what}.", actor)
        delete(ids)
    return len(ids)


def removal(ids: Sequence[int], *, with_questions: bool = True) -> list[str]:
    """What would go with these documents, in words. It raises if they must stay."""
    keys, questions, summaries = [], 0, 0
    for some in chunks(ids):
        _refuse_if_answered(going := Document.objects.filter(pk__in=some))
        keys += list(going.values_list("key", flat=True))
        questions += Question.objects.filter(document__in=some).count() * with_questions
        summaries += Summary.objects.filter(document__in=some).count()
    contents = f"{count(questions, 'question')} and {count(summaries, 'summary', 'summaries')}"
    return [f"{count(len(keys), 'document')} ({listing(keys, 10)}), with {contents}"] if keys else []


def delete(ids: Sequence[int]) -> None:
    for some in chunks(ids):
        Document.objects.filter(pk__in=some).only("pk").delete()


def _says_otherwise(old: summarizers.Document, new: summarizers.Document) -> bool:
    """Questions are written from the gold summary, so any new word there matters. An article may have been tidied."""
    if old.highlights and text_hash(old.highlights) != text_hash(new.highlights):
        return True
    before, now = (set(re.findall(r"\w+", " ".join(each.sentences).casefold())) for each in (old, new))
    return len(before & now) < _SAME_ARTICLE * len(before | now)


def _refuse_if_answered(documents: QuerySet[Document]) -> None:
    if answered := documents.filter(assignments__isnull=False).first():
        raise QaevalError(f"Document {answered.key} has answers, so it must stay as it is. Clone the study instead.")


def _fill(document: Document, plain: summarizers.Document) -> Document:
    document.source = plain.source
    document.sentences, document.highlights = list(plain.sentences), list(plain.highlights)
    document.text_hash = text_hash(plain.sentences)
    return document
