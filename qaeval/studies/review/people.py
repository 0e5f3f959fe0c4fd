"""A study's workers, as the person who reviews them sees them: with no system, summary or score."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.db.models import Q, QuerySet

from qaeval import money
from qaeval.errors import Missing
from qaeval.models import Assignment, Study, Submission, Worker
from qaeval.phrases import listing
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked, log
from qaeval.studies.crowd import signals
from qaeval.studies.pay import balances
from qaeval.studies.pay.balances import Balance


@dataclass
class Row:
    worker: Worker
    tasks: int = 0
    counted: int = 0
    excluded: int = 0
    returned: int = 0
    signals: Counter[str] = field(default_factory=Counter)
    """How many tasks have each kind."""
    pay: Counter[str] = field(default_factory=Counter)
    """How many submissions are in each state."""
    needs_decision: bool = False
    balances: list[Balance] = field(default_factory=list)
    """One for each submission."""

    @property
    def earned(self) -> Decimal:
        return money.total(balance.earned for balance in self.balances)

    @property
    def paid(self) -> Decimal:
        return money.total(balance.paid for balance in self.balances)

    @property
    def owed(self) -> Decimal:
        return money.total(balance.outstanding for balance in self.balances)

    @property
    def signal_counts(self) -> list[tuple[str, int]]:
        return self.signals.most_common()

    @property
    def pay_counts(self) -> list[tuple[str, int]]:
        return self.pay.most_common()


def of(study: Study) -> QuerySet[Worker]:
    present = Q()
    for rows in (study.participations, study.assignments, study.submissions):
        present |= Q(pk__in=rows.values("worker"))
    return Worker.objects.filter(present).order_by("pk")


def chosen(study: Study, ids: Collection[int]) -> QuerySet[Worker]:
    """All of these workers, or an error. An action never reaches only some of those whom it was meant for."""
    return _all_of(of(study), ids, "worker")


def called(study: Study, names: Iterable[str]) -> list[int]:
    """The ids of workers who are named as in exports: by pseudonym, completion code or the id that they came with."""
    ids = dict(study.participations.values_list("code", "worker"))
    ids |= dict(of(study).values_list("pseudonym", "pk")) | dict(of(study).values_list("name", "pk"))
    try:
        return [ids[name] for name in names]
    except KeyError as error:
        raise Missing(f"This study has no worker {error}, so nothing was changed.") from None


def work(study: Study, workers: Collection[int] = (), tasks: Collection[int] = ()) -> QuerySet[Assignment]:
    """Finished tasks by these workers, with these ids, or both. Their order of arrival would hint at the system."""
    finished = study.assignments.filter(Assignment.SUBMITTED).order_by("document_id", "pk")
    if workers or not tasks:
        finished = finished.filter(worker__in=chosen(study, workers))
    return _all_of(finished, tasks, "finished task") if tasks else finished


def submissions(
    study: Study, workers: Collection[int], tasks: Collection[int] = (), ids: Collection[int] = ()
) -> list[Submission]:
    """These workers' submissions. With `tasks` or `ids`, only those that pay for these tasks or have these ids."""
    theirs = study.submissions.filter(worker__in=chosen(study, workers))
    if tasks or ids:
        ticked = work(study, workers, tasks) if tasks else study.assignments.none()
        behind = Q(assignment__in=ticked) | Q(hit=None, worker__in=ticked.values("worker"))
        theirs = theirs.filter(behind | Q(pk__in=_all_of(theirs, ids, "such worker's submission")))
    return list(theirs.select_related("worker"))


def work_behind(study: Study, paying: QuerySet[Submission]) -> QuerySet[Assignment]:
    """A HIT's submission pays for one task, and any other for its worker's bundle."""
    bundles = Q(worker__in=paying.filter(hit=None, worker__isnull=False).values("worker"))
    return study.assignments.filter(Q(submission__in=paying) | bundles, imported=False, submitted_at__isnull=False)


def matching(study: Study, text: str) -> QuerySet[Worker]:
    """Those whose id, pseudonym, completion code or submission id has this text in it."""
    if not (text := text.replace("\x00", "").strip()):
        return of(study)
    by_code = study.participations.filter(code__icontains=text).values("worker")
    by_submission = study.submissions.filter(external_id__icontains=text).values("worker")
    return of(study).filter(
        Q(name__icontains=text) | Q(pseudonym__icontains=text) | Q(pk__in=by_code) | Q(pk__in=by_submission)
    )


def rows(study: Study, search: str = "") -> list[Row]:
    """Those who wait for a decision come first, then those who are owed, then the most flagged."""
    found, flagged = {worker.pk: Row(worker) for worker in matching(study, search)}, signals.of(study)
    done = study.assignments.filter(Assignment.SUBMITTED, worker__in=list(found))
    for pk, worker, counted, exclusion, returned in done.values_list(
        "pk", "worker", "counted", "exclusion", "returned"
    ):
        row = found[worker]
        row.tasks, row.counted = row.tasks + 1, row.counted + counted
        row.excluded, row.returned = row.excluded + bool(exclusion), row.returned + returned
        row.signals.update(signal.kind for signal in flagged.get(pk, ()))

    for balance in balances.of(study, worker__in=list(found)):
        submission = balance.submission
        row = found[submission.worker_id or 0]
        row.balances.append(balance)
        row.pay[pay_state(balance)] += 1
        waiting = submission.status == Submission.Status.SUBMITTED and not balance.decision
        row.needs_decision |= waiting and not submission.return_requested
    return sorted(
        found.values(),
        key=lambda row: (not row.needs_decision, not any(b.is_unpaid for b in row.balances), -row.signals.total()),
    )


def set_blocked(study: Study, workers: Iterable[Worker], blocked: bool, actor: str) -> int:
    """A blocked worker gets no new task in any of the team's studies. Their work and their pay are unaffected."""
    with locked(study):
        changing = [worker for worker in workers if worker.blocked != blocked]
        Worker.objects.filter(pk__in=[worker.pk for worker in changing]).update(blocked=blocked)
        if changing:
            log(study, f"{'Blocked' if blocked else 'Unblocked'} {listing(w.pseudonym for w in changing)}.", actor)
            jobs.sync_soon(study)
    return len(changing)


def unwanted(study: Study, *, earlier: bool) -> QuerySet[Worker]:
    """Those for a marketplace to keep out: the blocked and, with `earlier`, everyone in the team's other studies."""
    wanted = Q(blocked=True)
    if earlier:
        wanted |= Q(pk__in=Assignment.objects.exclude(study=study).values("worker"))
    return Worker.objects.filter(wanted, team=study.team_id, simulated=study.simulated, erased=False, anonymous=False)


def _all_of(among: QuerySet[Any], ids: Collection[int], noun: str) -> QuerySet[Any]:
    found = among.filter(pk__in=ids)
    if missing := set(ids) - set(found.values_list("pk", flat=True)):
        raise Missing(f"This study has no {noun} {min(missing)}, so nothing was changed.")
    return found


def pay_state(balance: Balance) -> str:
    submission, state = balance.submission, balance.submission.get_status_display().lower()
    if balance.decision and submission.status in (Submission.Status.SUBMITTED, *Submission.LEFT):
        return f"to {balance.decision}"
    if submission.status == Submission.Status.SUBMITTED:
        state = "asked to return" if submission.return_requested else state + ", unfinished" * (not submission.finished)
    return f"{state}, with unpaid work" if balance.is_unpaid else state
