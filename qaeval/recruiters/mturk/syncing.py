"""One pass over a study's HITs: publish, fetch submissions, pay, and keep the right number of assignments on offer."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from django.db.models import Q
from django.utils import timezone

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import Assignment, Halt, Hit, LedgerEntry, Study, Submission
from qaeval.recruiters.mturk import listings, qualifications
from qaeval.recruiters.mturk.calls import Calls
from qaeval.recruiters.mturk.client import connect, outcomes
from qaeval.recruiters.mturk.documents import form_fields
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked
from qaeval.studies.crowd import counting
from qaeval.studies.lifecycle import halts
from qaeval.studies.pay import budget, ledger, outside, payments
from qaeval.studies.pay.reports import Recorder, Report
from qaeval.workers import tokens

if TYPE_CHECKING:
    from mypy_boto3_mturk import MTurkClient
    from mypy_boto3_mturk.type_defs import AssignmentTypeDef, HITTypeDef

Kind, State = LedgerEntry.Kind, LedgerEntry.State
RECEIPT_FIELD = "receipt"
LEASE_GRACE = timedelta(minutes=5)
"""A lease outlasts the assignment, so a summary is never given away while MTurk still lets its worker submit."""
DEARER_FROM = 10
"""A HIT with this many assignments costs more, and a smaller one can't be extended to as many."""
FEE_RATE = Decimal("0.2")


def fee_on(reward: Decimal, assignments: int) -> Decimal:
    """For one assignment of a HIT that has so many."""
    return max(money.rounded(reward * FEE_RATE), money.CENT) * (2 if assignments >= DEARER_FROM else 1)


def receipt(assignment: Assignment) -> str:
    """All that MTurk gets of a worker's answers: proof that they are stored here."""
    return tokens.sign("mturk.receipt", assignment.pk)


def one_pass(held: jobs.Run) -> bool:
    study = held.job.study
    with connect(study.recruiter_options["endpoint"]) as client:
        calls = Calls(client, study)
        if barring := study.ledger.filter(key=qualifications.KEY).exclude(state=State.CANCELLED).first():
            if not ledger.settle(barring, calls):
                return False
            qualifications.mark_unwanted(client, study, barring)
        opening = ledger.open_entries(study).filter(kind__in=(Kind.PUBLISH, Kind.EXTEND))
        ledger.settle_all(held, opening if study.is_open else opening.exclude(state=State.PLANNED), calls)

        remotes, troubles, recorder = {}, [], Recorder(study)
        # One that went missing is still asked for, since the wrong account's keys would look the same.
        readable = Hit.objects.filter(Q(deleted=False) | Q(halt=Halt.STOPPED), document__study=study)
        for hit in readable.exclude(hit_id="").order_by("pk"):
            try:
                with outcomes():
                    if remote := listings.read(client, study, hit):
                        _collect(client, hit, recorder)
                        remotes[hit] = remote
            except (ledger.Refused, ledger.Unknown) as error:
                troubles.append((hit, error))  # One HIT's trouble must not keep the workers of the others unpaid.
        outside.enter_places(study, {hit: remote["MaxAssignments"] for hit, remote in remotes.items()})
        listings.give_up_on_deleted(study)
        awaited = _drop_unreported(study, [hit.document_id for hit, _ in troubles])
        payments.approve_finished(study)
        ledger.settle_all(held, ledger.open_entries(study).filter(submission__isnull=False), calls)

        study.refresh_from_db()
        lacking = Counter(study.slots.filter(filled=False).values_list("document", flat=True))
        for hit, remote in remotes.items():
            listings.update(client, hit, remote, listed=study.is_open and lacking[hit.document_id] > 0)
        if study.is_open:
            left_alone = {hit.document_id for hit in (*halts.hits(study, *halts.OUTSIDE), *dict(troubles))}
            short = {document: number for document, number in lacking.items() if document not in left_alone}
            ledger.settle_all(held, _plan_shortfalls(study, short, remotes), calls)
        for entry in ledger.open_entries(study).filter(kind=Kind.DELETE):
            if ledger.settle(entry, calls):
                troubles = [trouble for trouble in troubles if trouble[0] != entry.hit]
    if troubles:
        raise QaevalError(f"{len(troubles)} of the HITs couldn't be read, and will be tried again. {troubles[0][1]}")
    return awaited or any(remote["NumberOfAssignmentsPending"] for remote in remotes.values())


def plan_hit(study: Study, document_id: int, places: int) -> LedgerEntry:
    return plan_hits(study, {document_id: places})[0]


def plan_hits(study: Study, places: Mapping[int, int]) -> list[LedgerEntry]:
    """A HIT for each of these documents, if the budget has room for all."""
    with locked(study):
        reward, entries = budget.Terms.of(study).reward, []
        for hit in Hit.objects.bulk_create(Hit(document_id=document) for document in places):
            entry = LedgerEntry(study=study, key=f"hit {hit.pk}", kind=Kind.PUBLISH, currency=study.currency, hit=hit)
            entry.places = places[hit.document_id]
            entry.amount, entry.fee = reward * entry.places, fee_on(reward, entry.places) * entry.places
            entries.append(entry)
        budget.require(study, money.total(entry.cost for entry in entries))
        return LedgerEntry.objects.bulk_create(entries)


def _plan_shortfalls(study: Study, lacking: dict[int, int], remotes: dict[Hit, "HITTypeDef"]) -> list[LedgerEntry]:
    """Surplus, excluded and stray work each use up an assignment without filling a place.

    The HITs were read before the places were counted, so a submission in between can only understate the lack.
    """
    planned = []
    under_way = set(ledger.open_entries(study).filter(hit__isnull=False).values_list("hit__document", flat=True))
    to_replace = set(halts.hits(study, Halt.LIFTED).values_list("document", flat=True))
    for document in sorted(lacking.keys() - under_way):
        hits = {hit: remote for hit, remote in remotes.items() if hit.document_id == document}
        offered = sum(r["NumberOfAssignmentsAvailable"] + r["NumberOfAssignmentsPending"] for r in hits.values())
        if not (places := budget.affordable_places(study, lacking[document] - offered)):
            continue
        if hits:
            hit, remote = list(hits.items())[-1]
            total = remote["MaxAssignments"] + places
            if remote["MaxAssignments"] < DEARER_FROM <= total:
                planned.append(plan_hit(study, document, places))
            else:
                fields = {"hit": hit, "places": places, "detail": {"total": total}, **ledger.price(study, places, hit)}
                planned.append(ledger.plan(study, f"hit {hit.pk} to {total}", Kind.EXTEND, **fields))
        elif document in to_replace:
            planned.append(plan_hit(study, document, places))
    return planned


def _collect(client: "MTurkClient", hit: Hit, recorder: Recorder) -> None:
    pages = client.get_paginator("list_assignments_for_hit").paginate(
        HITId=hit.hit_id, PaginationConfig={"PageSize": 100}
    )
    for remote in (listed := [remote for page in pages for remote in page["Assignments"]]):
        took = max(0, round((remote["SubmitTime"] - remote["AcceptTime"]).total_seconds()))
        report = Report(
            remote["AssignmentId"], remote["WorkerId"], Submission.Status(remote["AssignmentStatus"].lower()), took
        )
        if recorder.known(report.external_id):
            recorder.record(report)
        else:
            work = _our_work(hit, remote)
            recorder.record(report, hit=hit, assignment=work, finished=work is not None)
    if listed:
        paid = defaultdict(list)
        for bonus in (
            client.get_paginator("list_bonus_payments")
            .paginate(HITId=hit.hit_id, PaginationConfig={"PageSize": 100})
            .search("BonusPayments")
        ):
            if submission := recorder.known(bonus["AssignmentId"]):
                paid[submission].append(Decimal(bonus["BonusAmount"]))
        if paid:
            outside.enter_bonuses(recorder.study, paid)


def _our_work(hit: Hit, remote: "AssignmentTypeDef") -> Assignment | None:
    """MTurk hands a returned assignment's id to the next worker, so work is matched by its worker and its receipt."""
    finished = Assignment.objects.filter(document=hit.document_id, imported=False, submitted_at__isnull=False)
    assignment = finished.filter(worker__name=remote["WorkerId"], submission=None).first()
    shown = form_fields(remote.get("Answer", "")).get(RECEIPT_FIELD)
    return assignment if assignment and shown == receipt(assignment) else None


def _drop_unreported(study: Study, unread_documents: list[int]) -> bool:
    """Answers that MTurk never reports were returned, or came under a made-up id. Says whether any may yet be."""
    work = study.assignments.filter(imported=False, submitted_at__isnull=False).exclude(document__in=unread_documents)
    deadline = timezone.now() - timedelta(minutes=study.task_minutes) - LEASE_GRACE
    counting.set_returned(study, work.filter(submission=None, submitted_at__lt=deadline), True)
    counting.set_returned(study, work.filter(submission__isnull=False), False)
    return work.filter(submission=None, returned=False).exists()
