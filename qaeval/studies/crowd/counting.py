"""Which work counts towards the scores, as exclusions and returns change it."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Count, F, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from qaeval.errors import QaevalError
from qaeval.models import Answer, Assignment, Slot, Study
from qaeval.models.answers import AnswerQuerySet
from qaeval.phrases import count, listing
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log
from qaeval.studies.crowd import signals, slots

_TURN = (F("submitted_at").asc(nulls_first=True), F("pk").asc())


def exclude(study: Study, work: QuerySet[Assignment], reason: str, actor: str, *, beyond_lookup: bool = False) -> int:
    """Leave finished work out of the analysis and reopen its places. Pay is not affected.

    `beyond_lookup` is the researcher's word that the look-up signal is not the only ground.
    """
    if not reason.strip():
        raise QaevalError("Give a reason for the exclusion. It is logged and reported.")
    with locked(study):
        chosen = list(work.filter(Assignment.SUBMITTED, study=study, exclusion="").select_related("worker"))
        flagged = signals.of(study)
        kinds: dict[str, set[str]] = defaultdict(set)
        for assignment in chosen:
            kinds[assignment.worker.pseudonym].update(signal.kind for signal in flagged.get(assignment.pk, ()))
        if not beyond_lookup and (names := [name for name, found in kinds.items() if found == {signals.LOOKUP}]):
            raise QaevalError(
                f"The only signal on {listing(names)} is look-up, which alone never justifies an exclusion: a reader "
                "may simply know the answer. Nothing was excluded."
            )
        _change(study, chosen, exclusion=reason.strip())
        if chosen:
            log(study, f"Excluded {count(len(chosen), 'task')} by {listing(kinds)}: {reason.strip()}", actor)
            jobs.sync_soon(study)
    return len(chosen)


def include_again(study: Study, work: QuerySet[Assignment], actor: str) -> int:
    """Undo exclusions. Work that replaced them is later, so it becomes surplus."""
    with locked(study):
        chosen = list(work.filter(study=study).exclude(exclusion="").select_related("worker"))
        _change(study, chosen, exclusion="")
        if chosen:
            names = dict.fromkeys(assignment.worker.pseudonym for assignment in chosen)
            log(study, f"Undid the exclusion of {count(len(chosen), 'task')} by {listing(names)}.", actor)
            jobs.sync_soon(study)
    return len(chosen)


def set_returned(study: Study, work: QuerySet[Assignment], returned: bool) -> None:
    """Work that its worker gave back doesn't count, and the places that they held are free at once."""
    if (changing := work.filter(imported=False, returned=not returned)).exists():
        with locked(study):
            _change(study, list(changing), returned=returned)


def release(study: Study, work: QuerySet[Assignment]) -> None:
    """End the leases on unfinished tasks."""
    Slot.objects.filter(study=study, filled=False, assignment__in=work).exclude(held_until=None).update(held_until=None)


def recount(study: Study, summaries: Iterable[tuple[int, int]]) -> None:
    """Give each (document, system)'s places to its earliest eligible work. The study must be locked."""
    for document, system in set(summaries):
        work = study.assignments.filter(document=document, system=system)
        eligible = list(_but_for_exclusions(work).filter(exclusion="").order_by(*_TURN))
        placed = eligible[: study.workers_per_summary]
        counted = [assignment.pk for assignment in eligible if assignment.imported or assignment in placed]
        leaving = work.filter(Assignment.SUBMITTED | Q(returned=True)).exclude(pk__in=[a.pk for a in placed])
        Slot.objects.filter(assignment__in=leaving).update(filled=False, held_until=None)
        leaving.update(counted=False, slot=None)
        for assignment in placed:
            if slot := slots.for_submission(assignment):
                slots.give(slot, assignment, filled=True)
                assignment.save(update_fields=["slot"])
        work.filter(pk__in=counted).update(counted=True)


def scored_answers(study: Study, without_exclusions: bool = False) -> AnswerQuerySet:
    """The answers that scores are made of; or those that they would be made of, had nothing been excluded."""
    if not without_exclusions:
        return Answer.objects.of(study).scored()
    turn = Window(RowNumber(), partition_by=["document", "system"], order_by=_TURN)
    eligible = _but_for_exclusions(study.assignments.all())
    in_time = eligible.annotate(turn=turn).filter(turn__lte=study.workers_per_summary).values("pk")
    counted = Q(assignment__in=in_time) | Q(assignment__in=eligible.filter(imported=True))
    return Answer.objects.of(study).filter(counted, left_out=False, question__void_reason="")


def excluded_by_system(study: Study) -> dict[str, int]:
    excluded = study.assignments.exclude(exclusion="").order_by("system_id")
    return dict(excluded.values_list("system__name").annotate(Count("pk")))


def _but_for_exclusions(work: QuerySet[Assignment]) -> QuerySet[Assignment]:
    with_answers = work.filter(answers__left_out=False).values("pk")
    return work.filter(Assignment.SUBMITTED, pk__in=with_answers, returned=False, too_late=False)


def _change(study: Study, work: list[Assignment], **fields: object) -> None:
    study.assignments.filter(pk__in=[assignment.pk for assignment in work]).update(**fields)
    recount(study, ((assignment.document_id, assignment.system_id) for assignment in work))
