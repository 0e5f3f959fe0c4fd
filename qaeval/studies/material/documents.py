"""Adding and removing a study's documents."""

import dataclasses
from collections.abc import Mapping, Sequence

from django.db.models import QuerySet

import summarizers
from qaeval.errors import QaevalError
from qaeval.formats.kinds.records import DocumentRecord
from qaeval.formats.rows import Place
from qaeval.models import Document, Study
from qaeval.phrases import count, listing, quoted
from qaeval.studies.core.access import editing
from qaeval.studies.core.chunks import chunks
from qaeval.studies.material import lookalikes
from qaeval.studies.material.outcome import Outcome
from summarizers.text import text_hash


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
    outcome, new = Outcome("documents"), []
    seen: dict[str, DocumentRecord] = {}
    with editing(study):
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
                _refuse_if_answered(study.documents.filter(pk=stored.pk))
                _fill(stored, plain).save()
                stored.summaries.all().delete()
                outcome.changed += 1
        if replace:
            gone = [document.pk for key, document in existing.items() if key not in seen]
            outcome.removed = sum(remove(study, study.documents.filter(pk__in=some)) for some in chunks(gone))
        outcome.added = len(Document.objects.bulk_create(new, batch_size=500))
    if outcome.changed:
        outcome.warnings.append("The summaries of the changed documents were removed. Generate or load them again.")
    if bare := [key for key, record in seen.items() if not record.document.highlights]:
        outcome.warnings.append(f"No gold summary for {count(len(bare), 'document')}: {listing(bare)}.")
    return outcome


def without_questions(study: Study) -> QuerySet[Document]:
    return study.documents.exclude(questions__void_reason="")


def remove(study: Study, documents: QuerySet[Document]) -> int:
    """Remove documents with their questions and summaries, and say how many."""
    with editing(study):
        _refuse_if_answered(documents)
        return documents.delete()[1].get("qaeval.Document", 0)


def _refuse_if_answered(documents: QuerySet[Document]) -> None:
    if answered := documents.filter(assignments__isnull=False).first():
        raise QaevalError(f"Document {answered.key} has answers, so it must stay as it is. Clone the study instead.")


def _fill(document: Document, plain: summarizers.Document) -> Document:
    document.source = plain.source
    document.sentences, document.highlights = list(plain.sentences), list(plain.highlights)
    document.text_hash = text_hash(plain.sentences)
    return document
