"""Identical answers to a question form a group. Blanks and exact matches are marked as they arrive."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from django.db.models import QuerySet

from qaeval.grading.normalise import normalise
from qaeval.grading.rules import rule_mark
from qaeval.models import Answer, AnswerGroup, Mark, MarkSource, Question, Study
from qaeval.studies.core import sql
from qaeval.studies.core.chunks import chunks


def key_of(text: str) -> str:
    return hashlib.sha256(normalise(text).encode()).hexdigest()


def answered(study: Study) -> QuerySet[AnswerGroup]:
    """The study's groups, but for those that a load has made and doesn't show yet."""
    return AnswerGroup.objects.filter(pk__in=Answer.objects.of(study).values("group"))


def put_in_groups(answers: Sequence[Answer], questions: Mapping[int, Question]) -> None:
    """Set `group` on unsaved answers, making and rule-marking the groups that are new. The study must be locked."""
    texts = ["" if answer.not_stated else answer.text for answer in answers]
    keys = [(answer.question_id, key_of(text)) for answer, text in zip(answers, texts, strict=True)]
    ids, new = _known(set(keys)), {}
    for key, text in zip(keys, texts, strict=True):
        if key not in ids and key not in new:
            new[key] = AnswerGroup(question_id=key[0], key=key[1], text=text.strip())
    apply_rules(AnswerGroup.objects.bulk_create(new.values()), questions)
    for answer, key in zip(answers, keys, strict=True):
        answer.group_id = ids.get(key) or new[key].pk


def apply_rules(groups: Iterable[AnswerGroup], questions: Mapping[int, Question]) -> None:
    marks = [
        Mark(group=group, value=value, source=MarkSource.RULE)
        for group in groups
        if (value := rule_mark(group.text, questions[group.question_id].accepted)) is not None
    ]
    for some in chunks(marks):
        sql.run(
            "UPDATE qaeval_answergroup SET automatic_mark_id = mark.id FROM qaeval_mark AS mark "
            f"WHERE mark.group_id = qaeval_answergroup.id AND mark.id IN ({sql.places(some)})",
            *(mark.pk for mark in Mark.objects.bulk_create(some)),
        )


def _known(keys: set[tuple[int, str]]) -> dict[tuple[int, str], int]:
    """The ids of the groups that exist already, by question and key."""
    if not keys:
        return {}
    found = sql.run(
        f"WITH wanted (question_id, key) AS (VALUES {sql.places(keys, '(%s, %s)')}) "
        "SELECT question_id, key, id FROM wanted JOIN qaeval_answergroup USING (question_id, key)",
        *chain.from_iterable(keys),
    )
    return {(question, key): pk for question, key, pk in found}
