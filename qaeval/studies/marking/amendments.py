"""The two changes to a question that are allowed after launch. Both are logged, and reported with the results."""

from qaeval.errors import QaevalError
from qaeval.grading.normalise import normalise
from qaeval.models import Question
from qaeval.studies.core import changes
from qaeval.studies.core.access import locked, log
from qaeval.studies.marking import grouping, suggestions
from qaeval.studies.material import questions


def accept_answer(question: Question, answer: str, actor: str = "") -> None:
    """Accept another answer from now on, and mark by rule the ones already given. A person's mark still wins."""
    answer = answer.strip()
    study = question.document.study
    with locked(study):
        question.refresh_from_db()
        if not answer or normalise(answer) in map(normalise, question.accepted):
            raise QaevalError("Type an answer that isn't accepted yet.")
        question.alternatives.append(answer)
        questions.save(question)
        suggestions.reconsider(question)
        grouping.apply_rules(question.groups.filter(automatic_mark=None), {question.pk: question})
        log(study, f'Accepted "{answer}" for {questions.named(question)}.', actor, amendment=True)


def void(question: Question, reason: str, actor: str = "") -> None:
    """Leave a question out of the scores of all systems. Its answers are kept."""
    if not reason.strip():
        raise QaevalError("Give a reason for voiding the question. It is reported with the results.")
    study = question.document.study
    with locked(study):
        if Question.objects.filter(pk=question.pk, void_reason="").update(void_reason=reason.strip()):
            changes.note(study, [question.document_id])
            log(study, f"Voided {questions.named(question)}: {reason.strip()}", actor, amendment=True)
