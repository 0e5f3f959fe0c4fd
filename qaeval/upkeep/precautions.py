"""A restored backup knows nothing of what was handed out, published or paid after it was made."""

from collections import Counter
from datetime import datetime

from django.utils import timezone

from qaeval import money
from qaeval.models import Assignment, LedgerEntry, Participation, Study
from qaeval.phrases import listing
from qaeval.recruiters import reconciling, registry
from qaeval.studies.core.access import log
from qaeval.studies.lifecycle import halts
from qaeval.studies.pay import ledger
from qaeval.studies.pay.budget import HELD_BUDGET
from qaeval.upkeep import tables

Kind, State = LedgerEntry.Kind, LedgerEntry.State
ACTOR = "restore"


def retire_ids(made_at: datetime) -> None:
    """These ids are in workers' signed links and marketplaces' request tokens, so no new row may get a lost row's.

    The gap grows with time, which also keeps two restores of one backup apart.
    """
    gap = 1_000_000 + max(0, round((timezone.now() - made_at).total_seconds() * 1000))
    for table in (Assignment, Participation, LedgerEntry):
        tables.skip_ids(table, gap)


def hold_spending(made_at: datetime) -> list[str]:
    """Pause paid studies and set their budgets to 0. That stops new places and bonuses, but not pay for work."""
    notes, studies = [], Study.objects.filter(simulated=False).order_by("pk")
    for study in studies.exclude(currency=""):
        _doubt_the_planned(study, made_at)
        halts.doubt(study)
        study.recruiter_options.pop(reconciling.REQUESTED_BY, None)
        if study.budget:
            study.recruiter_options[HELD_BUDGET] = str(study.budget)
        step = (
            f"Reconcile it on its Money tab, or run `qaeval reconcile {study.slug}`"
            if registry.of(study).syncs(study)
            else f"Compare its ledger with the bonuses on {registry.of(study).label}, and set its budget again"
        )
        was = money.text(study.budget or money.ZERO, study.currency)
        held = f"{'is paused, and ' * study.is_open}has a budget of 0 instead of {was}"
        notes.append(f"{study.slug} {held}, as more may have been spent since. {step}.")
        log(study, f"Restored from a backup of {made_at:%Y-%m-%d %H:%M} UTC. {notes[-1]}", ACTOR)
        study.state, study.budget = Study.State.PAUSED if study.is_open else study.state, money.ZERO
        study.save()
    if drafts := list(studies.filter(state=Study.State.DRAFT).values_list("slug", flat=True)):
        notes.append(
            f"Drafts at the time: {listing(drafts)}. If you launched one on a marketplace since, "
            "stop it there, and launch a clone instead."
        )
    return notes


def _doubt_the_planned(study: Study, made_at: datetime) -> None:
    """What was only planned may since have been sent. The next sync looks it up, and else leaves it to a person."""
    alike = Counter[object]()
    harmless_twice = (Kind.APPROVE, Kind.DELETE, Kind.MESSAGE)
    opens_nothing = study.state == Study.State.CLOSED or not registry.of(study).syncs(study)
    for entry in study.ledger.exclude(state=State.CANCELLED).exclude(kind__in=harmless_twice):
        never_to_be_sent = entry.kind in ledger.OPENING and opens_nothing
        if entry.state == State.PLANNED and not never_to_be_sent:
            entry.state, entry.sent_at = State.SENT, timezone.now()
            if entry.kind != Kind.PREPARE:  # A second draft costs nothing, so that needs no person.
                entry.state, entry.sent_at = State.UNCLEAR, made_at
                entry.error = "This was planned when the backup was made. It may or may not have been sent since."
            if entry.kind == Kind.BONUS:  # A bonus may be confirmed by counting those of the same amount.
                entry.detail["alike_before"] = alike[entry.submission_id, entry.amount]
            entry.save()
        alike[entry.submission_id, entry.amount] += entry.kind == Kind.BONUS
