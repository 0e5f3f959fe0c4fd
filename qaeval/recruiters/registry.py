"""The recruiters by name, and what is done through one. No other module imports a recruiter's folder."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Source
from qaeval.models import Job, LedgerEntry, Study, Submission
from qaeval.recruiters.base import Action, Marketplace, Plan, Recruiter, WorkerIds
from qaeval.recruiters.link.recruiter import LinkRecruiter
from qaeval.recruiters.mturk.recruiter import MTurkRecruiter
from qaeval.recruiters.prolific.recruiter import ProlificRecruiter
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked
from qaeval.studies.core.locking import unchanged_since
from qaeval.studies.crowd import counting
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.material import presentation
from qaeval.studies.pay import payments
from qaeval.studies.review import people

RECRUITERS: dict[str, Recruiter] = {r.name: r for r in (LinkRecruiter(), ProlificRecruiter(), MTurkRecruiter())}
MARKETPLACES = {name: recruiter for name, recruiter in RECRUITERS.items() if isinstance(recruiter, Marketplace)}
ACTIONS = list(dict.fromkeys(action for marketplace in MARKETPLACES.values() for action in marketplace.actions))
PLANNED_ON = MARKETPLACES["prolific"]
"""Whose fee a plan assumes, before a recruiter is chosen."""


def of(study: Study) -> Recruiter:
    return RECRUITERS[study.recruiter]


def plan(study: Study, via: str, choices: Mapping[str, Any], base_url: str, *, rehearsal: bool = False) -> Plan:
    """Check a draft's launch and work out its cost, without changing anything."""
    _keep_people_apart(study, rehearsal)
    lifecycle.require_ready(study)
    return RECRUITERS[via].prepare(study, _cleaned(RECRUITERS[via], choices), base_url)


def launch(
    study: Study,
    via: str,
    choices: Mapping[str, Any],
    base_url: str,
    *,
    actor: str = "",
    rehearsal: bool = False,
    agreed_cost: str = "",
) -> Job | None:
    """Freeze a study and publish it. Returns the job that publishes, if a marketplace is involved.

    With `agreed_cost`, a launch that would now cost anything else is refused. Launching again in the same way only
    finishes what the first launch left undone.
    """
    recruiter = RECRUITERS[via]
    study.refresh_from_db()
    unchanged = unchanged_since(study.revision)
    _keep_people_apart(study, rehearsal)
    planned = plan(study, via, choices, base_url, rehearsal=rehearsal) if study.is_draft else Plan({})
    terms: dict[str, Any] = {}
    if quote := planned.quote:
        if agreed_cost and agreed_cost != str(quote.cost):
            raise QaevalError("The cost has changed since you saw it, so nothing was launched. Look at it again.")
        if quote.refusal:
            raise QaevalError(f"Nothing was launched. {quote.refusal}")
        terms = {"currency": quote.currency, "budget": quote.budget}
    if study.is_draft:
        terms["restyled"] = presentation.restyled(study)
    with locked(study, changes=False):
        if study.is_draft:
            unchanged(study)
            lifecycle.launch(study, via, planned.options | {lifecycle.RECRUITED: recruiter.recruited}, actor, **terms)
            recruiter.launched(study)
        elif study.recruiter != via or not study.is_open:
            raise QaevalError(f"{study.slug} was already launched via {study.recruiter}, and is {study.state}.")
        return jobs.enqueue(study, Job.Kind.SYNC) if recruiter.syncs(study) else None


def request_sync(study: Study) -> Job:
    if study.is_draft or not of(study).syncs(study):
        raise QaevalError(f"{study.slug} isn't connected to a marketplace, so there is nothing to sync.")
    return jobs.enqueue(study, Job.Kind.SYNC)


def worker_url(study: Study, base_url: str) -> str:
    """The address to hand out, if there is one that people can use."""
    return "" if study.is_draft or study.simulated else of(study).worker_url(study, base_url)


def status(study: Study, user: User | None = None) -> list[str]:
    """With a `user`, it names only the workers whom they know."""
    lines = [] if study.is_draft else of(study).status(study)
    return [line.as_seen_by(user) if isinstance(line, WorkerIds) else line for line in lines]


def paying(study: Study) -> Marketplace:
    payments.require_paid(study)
    return MARKETPLACES[study.recruiter]


def act(study: Study, action: Action, actor: str, file: Source | None = None) -> list[str]:
    if action not in (marketplace := paying(study)).actions:
        raise QaevalError(f'{study.slug} runs on {marketplace.label}, where "{action.label}" doesn\'t apply.')
    return action.run(study, file, actor) if action.takes_file else action.run(study, actor)


def reject(
    study: Study, submissions: Sequence[Submission], message: str, category: str, actor: str, *, exclude: bool = False
) -> int:
    """Those that don't await review are left alone. With `exclude`, the rejected work stops counting too."""
    awaiting = [submission for submission in submissions if submission.status == Submission.Status.SUBMITTED]
    (marketplace := paying(study)).check_rejection(study, awaiting, message.strip(), category)
    with locked(study):
        rejections = study.ledger.filter(kind=LedgerEntry.Kind.REJECT)
        earlier = list(rejections.values_list("pk", flat=True))
        number = payments.reject(study, awaiting, message, category, actor)
        if exclude:
            rejected = study.submissions.filter(entries__in=rejections.exclude(pk__in=earlier))
            reason = f"Rejected on {marketplace.label}."
            counting.exclude(study, people.work_behind(study, rejected), reason, actor, beyond_lookup=True)
    return number


def request_return(study: Study, submissions: Sequence[Submission], message: str, actor: str) -> int:
    if not (marketplace := paying(study)).can_request_returns:
        raise QaevalError(f"{marketplace.label} has no way to ask for a return.")
    return payments.request_return(study, submissions, message, actor)


def _keep_people_apart(study: Study, rehearsal: bool) -> None:
    if study.simulated != rehearsal:
        raise QaevalError(f"{study.slug} holds simulated answers, so people can't take part. Clone it first.")


def _cleaned(recruiter: Recruiter, choices: Mapping[str, Any]) -> dict[str, Any]:
    defaults = {name: field.initial for name, field in recruiter.options_form.base_fields.items()}
    if unknown := [name.replace("_", "-") for name in choices if name not in defaults]:
        raise QaevalError(f"A launch via {recruiter.name} has no option {', '.join(unknown)}.")
    form = recruiter.options_form({**defaults, **choices})
    if not form.is_valid():
        raise QaevalError(" ".join(f"{form[name].label}: {' '.join(map(str, e))}" for name, e in form.errors.items()))
    return form.cleaned_data
