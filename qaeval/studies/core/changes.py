"""Keeping each document's counts up to date. A change only notes its documents, and the next reader counts those."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db.models import Max

from qaeval.models import Change, Document, Study
from qaeval.studies.core import pacing, sql
from qaeval.studies.core.chunks import chunks

Topic = Change.Topic
_DOCUMENTS_A_STEP = 25


def note(study: Study, documents: Iterable[int] | None = None) -> None:
    """Call this after any change to tasks, answers, marks or what they are judged by. The study must be locked."""
    ids = study.documents.values_list("pk", flat=True) if documents is None else set(documents)
    sql.each(
        "INSERT INTO qaeval_change (study_id, document_id, topic) VALUES (%s, %s, %s)",
        ((study.pk, document, topic) for document in ids for topic in Topic.values),
    )


def catch_up(study: Study, topic: Topic, table: Any, count: Callable[[Study, Sequence[int]], Iterable[Any]]) -> None:
    """Replace the changed documents' rows in `table` with those that `count` makes, outside the lock."""
    noted, pace = Change.objects.filter(study=study, topic=topic), pacing.Pace(Study(pk=study.pk, batch=study.batch))
    latest = dict(noted.values_list("document").annotate(Max("pk")).order_by("document_id"))
    for some in chunks(list(latest), _DOCUMENTS_A_STEP):
        rows, notes = list(count(study, some)), [latest[document] for document in some]
        with pace.step():
            # Where the note is gone, another reader has stored counts that are at least as new.
            due = set(Change.objects.filter(pk__in=notes).values_list("document", flat=True))
            present = set(Document.objects.filter(pk__in=due).values_list("pk", flat=True))
            table.objects.filter(document__in=due).delete()
            table.objects.bulk_create(row for row in rows if row.document_id in present)
            noted.filter(document__in=due, pk__lte=max(notes)).delete()
