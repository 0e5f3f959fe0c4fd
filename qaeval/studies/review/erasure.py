"""Erasing a worker who withdraws."""

from contextlib import ExitStack

from django.db.models import Q

from qaeval.models import Answer, AnswerGroup, Assignment, LedgerEntry, Mark, Slot, Study, Submission, Worker
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log
from qaeval.studies.crowd import counting
from qaeval.studies.crowd.identities import ERASED, fingerprint
from qaeval.studies.pay import balances, payments


def erase(worker: Worker, actor: str) -> None:
    """Remove the worker's id, answers and signals from all of the team's studies, and reopen their places.

    Their work is still paid. The ledger keeps its amounts, and a fingerprint of the id keeps the person from
    being given a second summary of a document.
    """
    took_part = Q(participations__worker=worker) | Q(assignments__worker=worker) | Q(submissions__worker=worker)
    studies = list(Study.objects.filter(pk__in=Study.objects.filter(took_part).values("pk")).order_by("pk"))
    with ExitStack() as stack:
        for study in studies:
            stack.enter_context(locked(study))
        worker.refresh_from_db()
        if worker.erased:
            return
        for study in studies:
            erase_in(study, worker)
            log(study, "Erased a worker who withdrew.", actor)
            jobs.sync_soon(study)
        # The pseudonym stays, so that loading an older export can't bring the answers back.
        worker.name, worker.erased, worker.blocked = fingerprint(worker.name), True, True
        worker.save()


def forget_settled(study: Study) -> None:
    """An erased worker's submission keeps the marketplace's id only for as long as paying needs it."""
    unsettled = Q(status__in=(Submission.Status.ACTIVE, Submission.Status.SUBMITTED)) | Q(
        entries__state__in=LedgerEntry.OPEN
    )
    nameless = study.submissions.filter(worker=None).exclude(external_id__startswith=ERASED)
    owed = [balance.submission.pk for balance in balances.of(study, worker=None) if balance.is_unpaid]
    for submission in nameless.exclude(pk__in=nameless.filter(unsettled | Q(pk__in=owed)).values("pk")):
        submission.entries.update(message="", error="", external_id="", detail={})
        submission.external_id = fingerprint(submission.external_id)
        submission.save(update_fields=["external_id"])


def erase_in(study: Study, worker: Worker) -> None:
    work, theirs = study.assignments.filter(worker=worker), study.submissions.filter(worker=worker)
    for balance in balances.of(study, worker=worker):
        theirs.filter(pk=balance.submission.pk).update(erased_tasks=balance.tasks)
    if theirs.update(worker=None, seconds=None):
        payments.approve_finished(study)
    forget_settled(study)
    study.staged_files.all().delete()  # One may hold their answers.

    summaries = list(work.values_list("document", "system"))
    groups = list(Answer.objects.filter(assignment__in=work).values_list("group", flat=True))
    Slot.objects.filter(assignment__in=work).update(filled=False, held_until=None)
    Mark.objects.filter(answer__assignment__in=work).delete()
    Assignment.objects.filter(pk__in=list(work.values_list("pk", flat=True))).delete()
    study.participations.filter(worker=worker).delete()
    AnswerGroup.objects.filter(pk__in=groups, answers=None).delete()
    for group in AnswerGroup.objects.filter(pk__in=groups):  # Its text may be as this worker typed it.
        group.text = group.answers.order_by("pk").values_list("text", flat=True)[0].strip()
        group.save(update_fields=["text"])
    counting.recount(study, summaries)
    for event in study.events.filter(text__contains=worker.pseudonym):
        event.text = event.text.replace(worker.pseudonym, "an erased worker")
        event.save(update_fields=["text"])
