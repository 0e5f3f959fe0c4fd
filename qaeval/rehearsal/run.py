"""A whole rehearsal: copy, launch, answer, close, mark."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import count

import httpx
from django.utils.module_loading import import_string
from tqdm import tqdm

from qaeval.errors import QaevalError
from qaeval.models import Job, Study
from qaeval.recruiters import registry, standins
from qaeval.rehearsal import marker
from qaeval.rehearsal.crowd import SimulatedWorker
from qaeval.studies.core import access
from qaeval.studies.lifecycle import lifecycle
from qaeval.workers import tokens

ACTOR = "rehearsal"
STAND_INS: dict[str, type[standins.Server]] = {
    name: import_string(f"qaeval.recruiters.{name}.standin.StandIn") for name in registry.MARKETPLACES
}


def rehearse(
    original: Study, via: str, base_url: str, wait: Callable[[Sequence[Job], str], None], seed: int = 0
) -> Study:
    """Rehearse on a copy, through the server at `base_url`, and return the copy. A marketplace means its stand-in."""
    marker.mark_everything(study := collect(original, via, base_url, wait, seed))
    return study


def collect(
    original: Study, via: str, base_url: str, wait: Callable[[Sequence[Job], str], None], seed: int = 0
) -> Study:
    """`rehearse`, without the marking."""
    lifecycle.require_ready(original)
    study = lifecycle.clone(
        original,
        access.free_slug(f"{original.slug[:64]}-rehearsal"),
        ACTOR,
        name=f"{original.name[:180]} (rehearsal)",
        simulated=True,
    )
    with ExitStack() as stack:
        standin = stack.enter_context(STAND_INS[via]()) if via in STAND_INS else None
        options = {"endpoint": standin.endpoint} if standin else {}
        if publishing := registry.launch(study, via, options, base_url, actor=ACTOR, rehearsal=True):
            wait([publishing], "Publishing")
        _send_crowd(study, standin, base_url, seed, wait)
        if closing := lifecycle.move(study, "close", ACTOR):
            wait([closing], "Syncing and approving")
    return study


def _send_crowd(
    study: Study, standin: standins.Server | None, base_url: str, seed: int, wait: Callable[[Sequence[Job], str], None]
) -> None:
    """Workers come one after another, so the same seed gives the same table."""
    unfilled = study.slots.filter(filled=False)
    headers = {tokens.REHEARSAL_HEADER: tokens.rehearsal_pass(study)}
    with (
        httpx.Client(headers=headers, trust_env=False, timeout=120) as client,
        tqdm(desc="Simulated crowd", total=unfilled.count(), unit=" tasks", file=sys.stderr, mininterval=0.5) as bar,
    ):
        for number in count(1):
            if not unfilled.exists():
                return
            worker = SimulatedWorker(f"SIMULATED{number:03}", client, seed, bar.update)
            if standin is None:
                worker.work_through_link(registry.of(study).worker_url(study, base_url))
            elif not standin.lead(worker, standin.url):
                wait([registry.request_sync(study)], "Adding places")
                standin.lead(worker, standin.url)
            if not worker.tasks_done:
                raise QaevalError(f"A new simulated worker found no task, with {unfilled.count()} still open.")
