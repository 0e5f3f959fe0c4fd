"""The list of a study's workers, worked out a page at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.db.models import Count, Q, QuerySet

from qaeval import money
from qaeval.models import Assignment, Study, Submission, Worker
from qaeval.studies.core.chunks import chunks
from qaeval.studies.crowd import signals
from qaeval.studies.pay import balances, payments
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


class Roster(Sequence[Row]):
    """Those who wait for a decision come first, then those who are owed, then the most flagged."""

    def __init__(self, study: Study, workers: QuerySet[Worker]) -> None:
        self._study, self._flags = study, signals.stored(study)
        flags = dict(self._flags.values_list("worker").annotate(Count("pk")))
        self._waiting = set(
            payments.awaiting_review(study).filter(return_requested=False).values_list("worker", flat=True)
        )
        owed = {submission.worker_id for submission in balances.unpaid(study)}
        ids = workers.values_list("pk", flat=True)
        self._ids = sorted(ids, key=lambda pk: (pk not in self._waiting, pk not in owed, -flags.get(pk, 0)))

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._rows([self._ids[index]])[0]
        return [row for some in chunks(self._ids[index]) for row in self._rows(some)]

    def _rows(self, ids: Sequence[int]) -> list[Row]:
        study = self._study
        found = {
            worker.pk: Row(worker, needs_decision=worker.pk in self._waiting)
            for worker in Worker.objects.filter(pk__in=ids)
        }
        done = study.assignments.filter(Assignment.SUBMITTED, worker__in=ids).values_list("worker")
        for worker, tasks in done.annotate(Count("pk")):
            found[worker].tasks = found[worker].counted = tasks
        # Excluded and returned work never counts.
        kinds = {"excluded": Count("pk", filter=~Q(exclusion="")), "back": Count("pk", filter=Q(returned=True))}
        for worker, uncounted, excluded, returned in done.filter(counted=False).annotate(number=Count("pk"), **kinds):
            row = found[worker]
            row.counted, row.excluded, row.returned = row.tasks - uncounted, excluded, returned
        for worker, kind, tasks in (
            self._flags.filter(worker__in=ids).values_list("worker", "kind").annotate(Count("pk"))
        ):
            found[worker].signals[kind] = tasks
        for balance in balances.of(study, worker__in=ids):
            row = found[balance.submission.worker_id or 0]
            row.balances.append(balance)
            row.pay[pay_state(balance)] += 1
        return [found[pk] for pk in ids if pk in found]


def pay_state(balance: Balance) -> str:
    submission, state = balance.submission, balance.submission.get_status_display().lower()
    if balance.decision and submission.status in (Submission.Status.SUBMITTED, *Submission.LEFT):
        return f"to {balance.decision}"
    if submission.status == Submission.Status.SUBMITTED:
        state = "asked to return" if submission.return_requested else state + ", unfinished" * (not submission.finished)
    return f"{state}, with unpaid work" if balance.is_unpaid else state
