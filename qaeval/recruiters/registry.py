"""The recruiters by name, and launching through one."""

from collections.abc import Mapping
from typing import Any

from qaeval.errors import QaevalError
from qaeval.models import Job, Study
from qaeval.recruiters.base import Recruiter
from qaeval.recruiters.link.recruiter import LinkRecruiter
from qaeval.recruiters.mturk.recruiter import MTurkRecruiter
from qaeval.studies import jobs, lifecycle
from qaeval.studies.access import locked

RECRUITERS: dict[str, Recruiter] = {recruiter.name: recruiter for recruiter in (LinkRecruiter(), MTurkRecruiter())}


def of(study: Study) -> Recruiter:
    return RECRUITERS[study.recruiter]


def launch(
    study: Study, via: str, choices: Mapping[str, Any], base_url: str, *, actor: str = "", rehearsal: bool = False
) -> Job | None:
    """Freeze a study and publish it. Returns the job that publishes, if a marketplace is involved.

    Launching again in the same way only finishes what the first launch left undone (rule 8).
    """
    recruiter = RECRUITERS[via]
    if study.simulated != rehearsal:
        raise QaevalError(f"{study.slug} holds simulated answers, so people can't take part. Clone it first.")
    options = {}
    if study.is_draft:
        lifecycle.require_ready(study)
        options = recruiter.prepare(study, _cleaned(recruiter, choices), base_url)
    with locked(study):
        if study.is_draft:
            lifecycle.launch(study, via, options, actor)
        elif study.recruiter != via or not study.is_open:
            raise QaevalError(f"{study.slug} was already launched via {study.recruiter}, and is {study.state}.")
        return jobs.enqueue(study, Job.Kind.SYNC) if recruiter.has_marketplace else None


def request_sync(study: Study) -> Job:
    if study.is_draft or not of(study).has_marketplace:
        raise QaevalError(f"{study.slug} wasn't launched on a marketplace, so there is nothing to sync.")
    return jobs.enqueue(study, Job.Kind.SYNC)


def _cleaned(recruiter: Recruiter, choices: Mapping[str, Any]) -> dict[str, Any]:
    defaults = {name: field.initial for name, field in recruiter.options_form.base_fields.items()}
    if unknown := [name.replace("_", "-") for name in choices if name not in defaults]:
        raise QaevalError(f"A launch via {recruiter.name} has no option {', '.join(unknown)}.")
    form = recruiter.options_form({**defaults, **choices})
    if not form.is_valid():
        raise QaevalError(" ".join(f"{form[name].label}: {' '.join(map(str, e))}" for name, e in form.errors.items()))
    return form.cleaned_data
