"""The recruiters by name, and launching and rejecting through one."""

from collections.abc import Mapping, Sequence
from typing import Any

from qaeval.errors import QaevalError
from qaeval.models import Job, Study, Submission
from qaeval.recruiters.base import Plan, Recruiter
from qaeval.recruiters.link.recruiter import LinkRecruiter
from qaeval.recruiters.mturk.recruiter import MTurkRecruiter
from qaeval.recruiters.prolific.recruiter import ProlificRecruiter
from qaeval.studies.core import jobs
from qaeval.studies.core.access import locked
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.pay import payments

RECRUITERS: dict[str, Recruiter] = {r.name: r for r in (LinkRecruiter(), ProlificRecruiter(), MTurkRecruiter())}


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
    _keep_people_apart(study, rehearsal)
    planned = plan(study, via, choices, base_url, rehearsal=rehearsal) if study.is_draft else Plan({})
    terms: dict[str, Any] = {}
    if quote := planned.quote:
        if agreed_cost and agreed_cost != str(quote.cost):
            raise QaevalError("The cost has changed since you saw it, so nothing was launched. Look at it again.")
        terms = {"currency": quote.currency, "budget": quote.budget}
    with locked(study):
        if study.is_draft:
            lifecycle.launch(study, via, planned.options, actor, **terms)
            recruiter.launched(study)
        elif study.recruiter != via or not study.is_open:
            raise QaevalError(f"{study.slug} was already launched via {study.recruiter}, and is {study.state}.")
        return jobs.enqueue(study, Job.Kind.SYNC) if recruiter.syncs(study) else None


def request_sync(study: Study) -> Job:
    if study.is_draft or not of(study).syncs(study):
        raise QaevalError(f"{study.slug} isn't connected to a marketplace, so there is nothing to sync.")
    return jobs.enqueue(study, Job.Kind.SYNC)


def reject(study: Study, submissions: Sequence[Submission], message: str, category: str, actor: str) -> int:
    of(study).check_rejection(study, submissions, message.strip(), category)
    return payments.reject(study, submissions, message, category, actor)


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
