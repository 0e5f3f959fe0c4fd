"""Erasing a worker who withdraws."""

from contextlib import ExitStack

from django.contrib.auth.models import User
from django.db.models import Q

from qaeval.models import (
    Answer,
    AnswerGroup,
    Assignment,
    Flag,
    LedgerEntry,
    Mark,
    Participation,
    Slot,
    Study,
    Submission,
    Worker,
)
from qaeval.models.pending import with_hidden
from qaeval.phrases import count
from qaeval.studies.core import changes, jobs, memos, purging, roles, sql
from qaeval.studies.core.access import locked, log
from qaeval.studies.crowd import answer_signals, counting
from qaeval.studies.crowd.identities import ERASED, fingerprint
from qaeval.studies.pay import balances, payments


def erase(worker: Worker, actor: str, user: User | None = None) -> int:
    """Remove the worker's id, answers and signals from the team's studies, and reopen their places.

    A `user` erases only from the studies that they run. The owners of the others are told, and their number returned.
    The work is still paid. The ledger keeps its amounts, and once no study has the person, a fingerprint of their id
    keeps them from being given a second summary of a document.
    """
    person = worker.copy_of or worker
    records = Worker.objects.filter(Q(pk=person.pk) | Q(copy_of=person))
    is_own = roles.own_workers(user).filter(pk=person.pk).exists()
    # To someone who has only files, it must not show that two names are one person.
    by_any_name = is_own or person.withdrawn or worker == person
    reach = Study.objects.all() if user is None else roles.visible(user, roles.Role.COLLABORATOR)
    mine = set(reach.values_list("pk", flat=True))
    for study in _studies_of(*records):
        if study.pk in mine:
            purging.clear(study.pk, even_if_live=True)  # A load may hold their answers.
    studies = _studies_of(*records.all())
    with ExitStack() as stack:
        for study in studies:
            stack.enter_context(locked(study))
        worker.refresh_from_db()
        if worker.erased:
            return 0
        for record in records.all():
            holding = _studies_of(record)
            for study in (study for study in studies if study in holding):
                if study.pk in mine and (by_any_name or record.name == worker.name):
                    erase_in(study, record)
                    log(study, "Erased a worker who withdrew.", actor)
                    jobs.sync_soon(study)
                elif study.pk not in mine and not record.withdrawn:
                    step = "Erase them on the Workers tab too." if is_own else "It had their answers only from a file."
                    log(study, f"{record.pseudonym} was erased from another study, as having withdrawn. {step}", actor)
        others = sum(study.pk not in mine for study in studies)
        if others and is_own:
            records.update(withdrawn=True, blocked=True)
        elif not others and by_any_name:
            # The pseudonym stays, so that loading an older export can't bring the answers back.
            for pk, name in list(records.filter(erased=False).values_list("pk", "name")):
                records.filter(pk=pk).update(name=fingerprint(name), erased=True, blocked=True, withdrawn=False)
        records.filter(copy_of=person, erased=False, assignments=None).delete()
    person.refresh_from_db()
    memos.forget()
    return others


def _studies_of(*records: Worker) -> list[Study]:
    present = Q()
    for table in (Participation, Assignment, Submission):
        present |= Q(pk__in=with_hidden(table).filter(worker__in=records).values("study"))
    return list(Study.objects.filter(present).order_by("pk"))


def told(others: int) -> str:
    """What `erase` did, in words."""
    if not others:
        return "Erased the worker from all of the team's studies. Their places are open again."
    return (
        "Erased the worker from the studies that you run, and their places there are open again. They are also in "
        f"{count(others, 'other study', 'other studies')}, whose owners have been told."
    )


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
    Flag.objects.filter(study=study, worker=worker).delete()

    summaries = list(work.values_list("document", "system"))
    groups = dict(Answer.objects.filter(assignment__in=work).values_list("group", "text"))
    changes.note(study, answer_signals.documents_sharing(study, groups.values()))
    Slot.objects.filter(assignment__in=work).update(filled=False, held_until=None)
    Mark.objects.filter(answer__assignment__in=work).delete()
    Assignment.objects.filter(pk__in=list(work.values_list("pk", flat=True))).delete()
    study.participations.filter(worker=worker).delete()
    AnswerGroup.objects.filter(pk__in=groups, answers=None).delete()
    # A group's text may be as this worker typed it.
    firsts = dict(Answer.objects.filter(group__in=groups).order_by("-pk").values_list("group", "text"))
    sql.each(
        "UPDATE qaeval_answergroup SET text = %s WHERE id = %s", ((text.strip(), pk) for pk, text in firsts.items())
    )
    counting.recount(study, summaries)
    for event in study.events.filter(text__contains=worker.pseudonym):
        event.text = event.text.replace(worker.pseudonym, "an erased worker")
        event.save(update_fields=["text"])
