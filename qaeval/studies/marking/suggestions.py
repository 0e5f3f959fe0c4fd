"""The grader's suggestions in a study: getting them, letting the settled ones stand, and drawing the audit."""

import hashlib
import math
from collections.abc import Callable
from datetime import timedelta

from django.db.models import F, Q, QuerySet

from qaeval.analysis import SEED
from qaeval.grading import grader as grading
from qaeval.models import Answer, AnswerGroup, Job, Mark, Question, Study
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log
from qaeval.studies.marking import marking

ACTOR = "grader"
FEWEST_AUDITED = 20
MARKER = "grader: "
"""How the marker of a settled mark starts. The grader's name follows."""
STANDING = Q(automatic_mark__marker__startswith=MARKER)
_BATCH = 50
_WHILE_OPEN = timedelta(minutes=1)


def missing(study: Study) -> QuerySet[AnswerGroup]:
    return marking.groups(study).filter(grader="").exclude(marking.EXACT)


def request(study: Study, *, afresh: bool = False) -> Job:
    """Ask for the suggestions that are missing, or `afresh` for all. The job then repeats while answers come in."""
    with locked(study):
        if afresh:
            marking.groups(study).update(grader="")
        return jobs.enqueue(study, Job.Kind.GRADE, total=missing(study).count())


def run(held: jobs.Run) -> None:
    study = held.job.study
    if study.state in (Study.State.OPEN, Study.State.PAUSED):
        held.again_after = _WHILE_OPEN
    if missing(study).exists():
        suggest(study, grading.load(), held.report)


def suggest(
    study: Study, grader: grading.Grader, report: Callable[[int, int], None] = lambda done, total: None
) -> None:
    """Each batch is stored by itself, so an interrupted run goes on where it stopped."""
    said = f"Suggestions come from {grader.name}. {grader.notice}".strip()
    if note(study) != said:
        log(study, said, ACTOR)
    ids = list(missing(study).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        report(start, len(ids))
        batch = list(AnswerGroup.objects.filter(pk__in=ids[start : start + _BATCH]).select_related("question"))
        found = grader.grade([grading.Item(g.question.text, g.question.accepted, g.text) for g in batch])
        for group, one in zip(batch, found, strict=True):
            group.suggestion, group.confidence, group.settled = one.mark, one.confidence, one.settled
            group.suggested_by, group.reason, group.grader = one.source, one.reason[:200], grader.name[:190]
        with locked(study):
            now = Question.objects.in_bulk({group.question_id for group in batch})
            current = [g for g in batch if g.question_id in now and now[g.question_id].accepted == g.question.accepted]
            fields = ["suggestion", "confidence", "settled", "suggested_by", "reason", "grader"]
            AnswerGroup.objects.bulk_update(current, fields)
    apply(study)
    report(len(ids), len(ids))


def note(study: Study) -> str:
    """What the grader last said of itself, such as that it fell back to the rules."""
    return study.events.filter(actor=ACTOR).values_list("text", flat=True).first() or ""


def reconsider(question: Question) -> None:
    """After its accepted answers changed, nothing that the grader said of a question stands."""
    study = question.document.study
    with locked(study):
        question.groups.update(suggestion=None, confidence=None, settled=False, suggested_by="", reason="", grader="")
        apply(study)
        if study.jobs.filter(kind=Job.Kind.GRADE).exists():
            request(study)


def apply(study: Study) -> None:
    """Put the settled suggestions in force if the researcher chose that, take them back if not, and draw the audit."""
    with locked(study):
        every = AnswerGroup.objects.filter(question__document__study=study).exclude(marking.EXACT)
        due = every.filter(settled=True) if study.marking == Study.Marking.ASSISTED else every.none()
        withdrawn = every.filter(STANDING).exclude(pk__in=due.values("pk")).select_related("automatic_mark")
        marks = [
            Mark(group=group, value=None, source=group.automatic_mark.source, marker=group.automatic_mark.marker)
            for group in withdrawn
            if group.automatic_mark
        ]
        marks += [
            Mark(group=group, value=group.suggestion, source=group.suggested_by, marker=MARKER + group.grader)
            for group in due.exclude(STANDING, automatic_mark__value=F("suggestion")).exclude(grader="")
        ]
        for mark in Mark.objects.bulk_create(marks):
            mark.group.automatic_mark = None if mark.value is None else mark
        AnswerGroup.objects.bulk_update([mark.group for mark in marks], ["automatic_mark"], batch_size=_BATCH)
        _draw_audit(study)


def _draw_audit(study: Study) -> None:
    """The sample is the groups with the lowest seeded hash, so it is random and stays put as answers come in."""
    relied_on = Answer.objects.of(study).to_mark().filter(imported_mark=None).values("group")
    pool = AnswerGroup.objects.filter(STANDING, Q(audited=True) | Q(person_mark=None), pk__in=relied_on)
    ranked = sorted(
        (hashlib.sha256(f"{SEED} {document} {question} {key}".encode()).digest(), pk)
        for pk, document, question, key in pool.values_list("pk", "question__document__key", "question__text", "key")
    )
    drawn = [pk for _, pk in ranked[: max(FEWEST_AUDITED, math.ceil(len(ranked) * study.audit_percent / 100))]]
    AnswerGroup.objects.filter(question__document__study=study, audited=True, person_mark=None).update(audited=False)
    for start in range(0, len(drawn), _BATCH):
        AnswerGroup.objects.filter(pk__in=drawn[start : start + _BATCH]).update(audited=True)
