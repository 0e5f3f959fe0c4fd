"""Taking in a worker's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.models import Answer, Assignment, Question, Study
from qaeval.studies.core import compiled
from qaeval.studies.core.locking import turn
from qaeval.studies.crowd import assigning, attention, slots
from qaeval.studies.marking import grouping


@dataclass(frozen=True)
class Reply:
    text: str = ""
    not_stated: bool = False


@dataclass(frozen=True)
class Conduct:
    """Counts from the worker's browser, which are 0 without JavaScript, and what they typed in the attention checks."""

    pastes: int = 0
    away_seconds: int = 0
    checks: Sequence[str] = ()


def submit(assignment: Assignment, replies: Mapping[int, Reply], conduct: Conduct | None = None) -> bool:
    """Store a reply to each question, keyed by its id. Returns False, and changes nothing, the second time.

    The earliest submissions on a summary count. Later ones are kept as surplus, as is work that comes in after the
    study closed and its lease ran out.
    """
    study = assignment.study
    with turn(study):
        compiled.refresh(assignment, _with_slot(assignment.pk))
        if assignment.is_submitted:
            return False
        questions = {question.pk: question for question in questions_on(assignment.document_id)}
        if set(replies) != set(questions):
            raise QaevalError("A submission needs one reply to each of the document's questions.")
        answers = [
            Answer(assignment=assignment, question_id=pk, text=replies[pk].text, not_stated=replies[pk].not_stated)
            for pk in questions
        ]
        grouping.put_in_groups(answers, questions)
        compiled.insert(answers)

        assignment.too_late = study.state == Study.State.CLOSED and not assigning.is_held(assignment)
        if not (assignment.too_late or assignment.returned) and (slot := slots.for_submission(assignment)):
            slots.give(slot, assignment, filled=True)
            assignment.counted = True
        conduct = conduct or Conduct()
        assignment.pastes, assignment.away_seconds = conduct.pastes, conduct.away_seconds
        assignment.checks_failed = attention.failures(assignment.checks, conduct.checks)
        assignment.submitted_at, assignment.draft = timezone.now(), {}
        outcome = ("slot", "counted", "too_late", "submitted_at", "draft", "pastes", "away_seconds", "checks_failed")
        compiled.update([assignment], *outcome)
    return True


def save_draft(assignment: Assignment, fields: Mapping[str, str]) -> None:
    """Keep what a worker sent but has not finished, so that the page can show it again."""
    Assignment.objects.filter(pk=assignment.pk, submitted_at=None).update(draft=dict(fields))


@compiled.query
def questions_on(document: int) -> QuerySet[Question]:
    return Question.objects.filter(document=document)


@compiled.query
def _with_slot(assignment: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pk=assignment).select_related("slot")
