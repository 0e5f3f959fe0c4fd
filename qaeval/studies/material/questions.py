"""Writing questions before launch."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from qaeval.errors import Missing, QaevalError
from qaeval.formats.kinds.records import QuestionRecord
from qaeval.formats.limits import LONGEST_ANSWER
from qaeval.models import Document, Question, Study
from qaeval.phrases import count, quoted
from qaeval.studies.core.access import editing
from qaeval.studies.core.chunks import chunks
from qaeval.studies.material import documents
from qaeval.studies.material.outcome import Outcome

MODEL_WRITTEN = "model-written"
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Edit:
    """A row of the question editor. `id` is empty for a new question."""

    id: int | None
    text: str
    answer: str
    alternatives: list[str]


def wording(text: str) -> str:
    """What identifies a question within its document. Editors change case, spacing and quotes unasked."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().translate(_PLAIN_QUOTES).split())


def by_wording(study: Study) -> dict[tuple[int, str], Question]:
    questions = Question.objects.filter(document__study=study)
    return {(question.document_id, wording(question.text)): question for question in questions}


def find(study: Study, document: str, question: str) -> Question:
    """A document's question, by its text or by its number from 1."""
    asked = list(Question.objects.filter(document__study=study, document__key=document))
    if not asked:
        raise Missing(f"The study has no questions on a document {quoted(document)}.")
    numbered = {str(number): each for number, each in enumerate(asked, 1)}
    if found := (numbered | {wording(each.text): each for each in asked}).get(wording(question)):
        return found
    choices = "".join(f"\n{number}. {each.text}" for number, each in numbered.items())
    raise Missing(f"Document {document} has no question {quoted(question)}. It has:{choices}")


def add(study: Study, records: Sequence[QuestionRecord], *, replace: bool = False, prune: bool = False) -> Outcome:
    """With `replace`, the records become the study's whole set. `prune` removes the documents left without any."""
    outcome = Outcome("questions")
    with editing(study):
        ids, known = documents.ids_by_key(study), by_wording(study)
        wanted: dict[tuple[int, str], Question] = {}
        for record in records:
            question = Question(
                document_id=documents.id_for(record.document, ids, record.place),
                text=record.question,
                answer=record.answer,
                alternatives=record.alternatives,
                origin=record.origin,
                void_reason=record.void_reason,
            )
            key = (question.document_id, wording(question.text))
            if key in wanted and wanted[key].accepted != question.accepted:
                raise record.place.error("an earlier row has the same question with other answers.")
            twin = wanted.get(key) or known.get(key)
            if twin and twin.accepted == question.accepted:
                wanted[key] = twin
                outcome.unchanged += 1
            elif twin and not replace:
                raise record.place.error(
                    f"the study has this question with other answers ({quoted(' | '.join(twin.accepted))}). "
                    "Edit it in the admin, or replace the questions."
                )
            else:
                wanted[key] = question
        if replace:
            outcome.removed = _remove([question for key, question in known.items() if wanted.get(key) is not question])
        outcome.added = len(Question.objects.bulk_create((q for q in wanted.values() if q.pk is None), batch_size=1000))
        unasked = documents.without_questions(study)
        if prune:
            outcome.warnings.append(f"Removed {count(documents.remove(study, unasked), 'document')} without questions.")
        elif bare := unasked.count():
            outcome.warnings.append(f"No questions for {count(bare, 'document')}. Write some, or remove those.")
    return outcome


def rewrite(document: Document, edits: Sequence[Edit]) -> None:
    """Make `edits` the questions of a document."""
    if len({wording(edit.text) for edit in edits}) < len(edits):
        raise QaevalError("Two of these questions are the same.")
    with editing(document.study):
        left = {question.pk: question for question in document.questions.all()}
        for edit in edits:
            question = left.pop(edit.id or 0, None) or Question(document=document)
            if [question.text, *question.accepted] != [edit.text, edit.answer, *edit.alternatives]:
                if question.pk:
                    _refuse_if_answered([question])
                if question.origin and question.text != edit.text and not question.origin.endswith(", edited"):
                    question.origin = question.origin[:190] + ", edited"
                question.text, question.answer, question.alternatives = edit.text, edit.answer, edit.alternatives
                save(question)
        _remove(list(left.values()))


def save(question: Question) -> None:
    """A question that no file could hold would not load again once exported."""
    if max(len(question.text), len(question.answer), sum(map(len, question.alternatives))) > LONGEST_ANSWER:
        raise QaevalError(f"A question, its answer and its alternatives may have {LONGEST_ANSWER:,} characters each.")
    question.save()


def named(question: Question) -> str:
    return f'"{question.text}" (document {question.document.key})'


def _remove(questions: list[Question]) -> int:
    for some in chunks(questions):
        _refuse_if_answered(some)
        Question.objects.filter(pk__in=[question.pk for question in some]).delete()
    return len(questions)


def _refuse_if_answered(questions: Sequence[Question]) -> None:
    if answered := Question.objects.filter(pk__in=[q.pk for q in questions], answers__isnull=False).first():
        raise QaevalError(f"{named(answered)} has answers, so it must stay as it is. Clone the study instead.")
