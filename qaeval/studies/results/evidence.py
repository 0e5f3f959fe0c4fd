"""The answers behind a number."""

from collections.abc import Sequence

from qaeval.models import Study
from qaeval.models.answers import AnswerQuerySet
from qaeval.studies.crowd import counting


def answers(
    study: Study,
    *,
    systems: Sequence[str] = (),
    document: str | None = None,
    source: str | None = None,
    question: int | None = None,
    unmarked: bool = False,
    without_exclusions: bool = False,
) -> AnswerQuerySet:
    """The counted answers that match, by question and then by system. Marks that await the audit are hidden."""
    wanted = {
        "assignment__system__name__in": systems or None,
        "assignment__document_key": document,
        "assignment__document__source": source,
        "question": question,
    }
    found = counting.scored_answers(study, without_exclusions)
    found = found.filter(**{lookup: value for lookup, value in wanted.items() if value is not None})
    found = found.unmarked() if unmarked else found
    found = found.with_marks(blind=True)
    return found.order_by("question__document_id", "question_id", "assignment__system_id", "pk")
