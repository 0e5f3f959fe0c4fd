"""What a recruiter must provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from typing import Any, ClassVar

from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet

from qaeval import home, money
from qaeval.errors import QaevalError
from qaeval.models import Hit, LedgerEntry, Study, Submission
from qaeval.phrases import count
from qaeval.recruiters.quotes import Quote
from qaeval.studies.core import jobs, roles
from qaeval.studies.lifecycle import halts, lifecycle
from qaeval.studies.pay import balances, budget, ledger, payments
from qaeval.studies.review import erasure, people


def public_url(seen_as: str = "") -> str:
    """Where workers reach this server: QAEVAL_PUBLIC_URL, or else the address that the researcher uses."""
    return str(settings.QAEVAL_PUBLIC_URL or seen_as.rstrip("/") or home.last_address())


@dataclass(frozen=True)
class Plan:
    options: dict[str, Any]
    """To store as JSON."""
    quote: Quote | None = None


@dataclass(frozen=True)
class Action:
    """A marketplace's own action. Each becomes a button, an API route and a flag of `qaeval sync`."""

    name: str
    route: str
    label: str
    help: str
    run: Callable[..., list[str]]
    """Takes the study, then the file if it `takes_file`, and the actor. It returns notes for the user."""
    is_due: Callable[[Study], bool]
    """Whether the admin shows it."""
    takes_file: bool = False
    on_overview: bool = False
    """Otherwise it is on the Money tab."""


REOPEN = Action(
    "reopen",
    "reopen",
    "Reopen on the marketplace",
    "This undoes a pause or a stop that was made there. It may buy places, within the budget.",
    halts.lift,
    halts.is_halted_outside,
    on_overview=True,
)


class Notice(str):
    """A line of a status that needs the researcher's attention."""

    is_notice = True


class WorkerIds(str):
    """A line of a status that ends in the ids of some of the team's workers."""

    opening: str
    ids: Sequence[str]
    team: int

    @classmethod
    def of(cls, study: Study, opening: str, ids: Sequence[str]) -> "WorkerIds":
        line = cls(f"{opening} {', '.join(ids)}")
        line.opening, line.ids, line.team = opening, ids, study.team_id
        return line

    def as_seen_by(self, user: User | None) -> str:
        known = set(roles.known_workers(user).filter(team=self.team).values_list("name", flat=True))
        shown = [name for name in self.ids if name in known]
        if others := len(self.ids) - len(shown):
            shown.append(f"{count(others, 'id')} from colleagues' studies, which an administrator can see here")
        return f"{self.opening} {', '.join(shown)}"


@dataclass
class Found:
    """What a marketplace remembers of a study's spending."""

    places: dict[Hit | None, int] = field(default_factory=dict)
    """For each listing that has a row here, and under None for the rest."""
    bonuses: dict[Submission, list[Decimal]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Recruiter(ABC):
    """Its folder has its name, and holds its `urls` and, for a marketplace, its `standin`."""

    name: ClassVar[str]
    label: ClassVar[str]
    description: ClassVar[str]
    recruited: ClassVar[str] = ""
    """How a methods paragraph ends "Workers were recruited"."""
    options_form: ClassVar[type[forms.Form]]
    """The choices at launch. The admin shows it, and the command line makes a flag of each field."""
    rejection_categories: ClassVar[dict[str, str]] = {}
    can_request_returns: ClassVar[bool] = False

    def prepare(self, study: Study, options: dict[str, Any], base_url: str) -> Plan:
        """Check that a launch can work. It must change nothing, here or on a marketplace."""
        return Plan(options)

    def launched(self, study: Study) -> None:
        """Runs in the transaction that freezes the study."""
        return None

    def syncs(self, study: Study) -> bool:
        return False

    def sync(self, held: jobs.Run) -> None:
        """Bring the marketplace in line with the study's state, and fetch its news. Runs as a job, repeatedly."""
        return None

    def worker_url(self, study: Study, base_url: str) -> str:
        """The address for the researcher to hand out, if workers don't arrive through a marketplace."""
        return ""

    def check_rejection(self, study: Study, submissions: Sequence[Submission], message: str, category: str) -> None:
        """Raise if the marketplace's rules don't allow it."""
        return None

    @abstractmethod
    def status(self, study: Study) -> list[str]:
        """A few lines for the study's page and the terminal."""


class Marketplace(Recruiter):
    """A recruiter that pays."""

    credentials: ClassVar[str] = ""
    """What the server needs in order to use it, in a word or two."""
    usual_fee_rate: ClassVar[Decimal] = Decimal(0)
    actions: ClassVar[tuple[Action, ...]] = (REOPEN,)
    launch_calls: ClassVar[tuple[str, ...]] = (LedgerEntry.Kind.PUBLISH,)
    """If the marketplace refuses one of these and has published nothing, the study is a draft again."""

    def has_credentials(self) -> bool:
        return True

    def check_credentials(self, study: Study) -> str:
        """Raises if the study can't pay. Returns a warning if that can't be told without asking the marketplace."""
        return ""

    def to_paste(self, study: Study) -> dict[str, str]:
        """Under their headings, the lists that the researcher must paste into the marketplace's site."""
        return {}

    def look_up(self, study: Study, submissions: QuerySet[Submission]) -> Found:
        """After a restore: the places that were bought, and the bonuses that these submissions got."""
        raise QaevalError(f"{self.label} can't be asked what was paid.")

    def syncs(self, study: Study) -> bool:
        return True

    def sync(self, held: jobs.Run) -> None:
        study = held.job.study
        # A rehearsal's stand-in ends with the rehearsal, which therefore asks for each pass itself.
        held.again_after = None if study.simulated else timedelta(seconds=settings.QAEVAL_SYNC_SECONDS)
        if study.state == Study.State.CLOSED:
            ledger.cancel(study.ledger.filter(kind__in=ledger.OPENING), "The study closed first.")
        busy = self.one_pass(held)
        if refusal := self._refusal_of_launch(study):
            held.again_after, why = None, f"Nothing was published, so the study is a draft again. {refusal}"
            lifecycle.undo_launch(study, why)
            raise QaevalError(why)
        erasure.forget_settled(study)
        waiting = list(ledger.open_entries(study))
        if study.state == Study.State.CLOSED and not (busy or waiting or payments.undecided(study)):
            held.again_after = None
        if troubled := [entry for entry in waiting if entry.error and entry.state != LedgerEntry.State.UNCLEAR]:
            raise QaevalError(f"{count(len(troubled), 'call')} will be tried or looked up again. {troubled[0].error}")

    @abstractmethod
    def one_pass(self, held: jobs.Run) -> bool:
        """Says whether more work may still come in."""

    def _refusal_of_launch(self, study: Study) -> str:
        calls = study.ledger.filter(kind__in=self.launch_calls)
        if calls.filter(kind=LedgerEntry.Kind.PUBLISH).exclude(state=LedgerEntry.State.PLANNED).exists():
            return ""
        return next(
            (e.error for e in calls.filter(state=LedgerEntry.State.PLANNED) if e.detail.get(ledger.REFUSED)), ""
        )


def spending_lines(study: Study) -> list[str]:
    """What every marketplace's status ends with."""
    lines, now = [], balances.irregular(study)

    def in_all(amounts: list[Decimal]) -> tuple[str, str]:
        return money.text(money.total(amounts), study.currency), count(len(amounts), "submission")

    if unclear := study.ledger.filter(state=LedgerEntry.State.UNCLEAR).count():
        lines.append(f"The outcome of {count(unclear, 'payment')} is unknown. Decide on the Money tab.")
    if owed := [balance.owed for balance in now if balance.is_unpaid]:
        lines.append("{} is owed for the unpaid work of {}. Pay it on the Workers tab.".format(*in_all(owed)))
    if at_risk := [b.reward for b in now if b.shares and b.submission.status == Submission.Status.SUBMITTED]:
        lines.append(
            "An approval would pay {} again for {} that came in late, after a bonus. The marketplace approves by "
            "itself in the end, so they are asked to return it.".format(*in_all(at_risk))
        )
    rejected = study.submissions.filter(status=Submission.Status.REJECTED)
    if counted := people.work_behind(study, rejected).filter(counted=True).count():
        lines.append(f"The scores include {count(counted, 'rejected task')}. You can exclude them on the Workers tab.")
    short = study.is_open and not study.recruiter_options.get("by_hand") and not budget.affordable_places(study, 1)
    if short and study.slots.filter(filled=False).exists():
        lines.append("The budget has no room for another place, should one be needed. Raise it on the Money tab.")
    return list(map(Notice, lines))
