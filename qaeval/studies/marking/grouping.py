"""Identical answers to a question form a group. Blanks and exact matches are marked as they arrive."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

from django.db.models import QuerySet

from qaeval.grading.normalise import normalise
from qaeval.grading.rules import rule_mark
from qaeval.models import Answer, AnswerGroup, Mark, MarkSource, Question
from qaeval.studies.core import compiled


def put_in_groups(answers: Sequence[Answer], questions: Mapping[int, Question]) -> None:
    """Set `group` on unsaved answers, making and rule-marking the groups that are new. The study must be locked."""
    texts = ["" if answer.not_stated else answer.text for answer in answers]
    keys = [
        (a.question_id, hashlib.sha256(normalise(text).encode()).hexdigest())
        for a, text in zip(answers, texts, strict=True)
    ]
    hashes = [key for _, key in keys] if len(keys) <= compiled.FEW else None
    known = _groups(list({answer.question_id for answer in answers}), hashes)
    groups = {(group.question_id, group.key): group for group in known}
    new = []
    for key, text in zip(keys, texts, strict=True):
        if key not in groups:
            groups[key] = AnswerGroup(question_id=key[0], key=key[1], text=text.strip())
            new.append(groups[key])
    apply_rules(compiled.insert(new), questions)
    for answer, key in zip(answers, keys, strict=True):
        answer.group = groups[key]


def apply_rules(groups: Iterable[AnswerGroup], questions: Mapping[int, Question]) -> None:
    marks = [
        Mark(group=group, value=value, source=MarkSource.RULE)
        for group in groups
        if (value := rule_mark(group.text, questions[group.question_id].accepted)) is not None
    ]
    for mark in compiled.insert(marks):
        mark.group.automatic_mark = mark
    compiled.update([mark.group for mark in marks], "automatic_mark")


@compiled.query
def _groups(questions: list[int], keys: list[str] | None) -> QuerySet[AnswerGroup]:
    groups = AnswerGroup.objects.filter(question__id__in=questions)
    return groups if keys is None else groups.filter(key__in=keys)
