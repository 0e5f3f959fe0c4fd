"""Where a Prolific study stands, in words."""

from collections import Counter
from decimal import Decimal

from django.db.models import Count

from qaeval import money
from qaeval.models import Halt, LedgerEntry, Study, Submission
from qaeval.phrases import count, listing
from qaeval.recruiters.base import Notice, WorkerIds, spending_lines
from qaeval.recruiters.prolific import places
from qaeval.recruiters.prolific.listing import blocklist, completion_url, remote_id
from qaeval.studies.lifecycle import halts
from qaeval.studies.pay import balances, budget, ledger, outside

Status = Submission.Status
_HALTS = {
    Halt.PAUSED: "The study is paused on Prolific, and not by qaeval. Prolific does that itself if a study underpays, "
    "or if a place comes free once it is full. It stays paused until you reopen it.",
    Halt.STOPPED: "The study was stopped on Prolific, or ended there while it was paused. qaeval buys no more places "
    "until you reopen it.",
}


def lines(study: Study) -> list[str]:
    numbers = study.submissions.values_list("status").annotate(Count("pk")).order_by("status")
    statuses = Counter({Status(status).label.lower(): number for status, number in numbers})
    found = listing((f"{number:,} {status}" for status, number in statuses.most_common()), most=8)
    counts = f"{count(statuses.total(), 'submission')}{f': {found}' if found else ''}."
    if study.recruiter_options["by_hand"]:
        return [*_instructions(study), counts, *_places_to_add(study), *_changes(study), *spending_lines(study)]
    if not (bought := ledger.places_bought(study).total()):
        return ["Not published yet."]
    published = f"Published as study {remote_id(study)}, with {count(bought, 'place')}."
    return [published, counts, *_changes(study), *spending_lines(study)]


def _changes(study: Study) -> list[str]:
    """What was done on Prolific's site."""
    changes: list[str] = [Notice(_HALTS[halts.of(study)])] if halts.is_halted_outside(study) else []
    if first := study.recruiter_options.get(outside.FIRST_REWARD):
        was, now = (money.text(amount, study.currency) for amount in (Decimal(first), budget.Terms.of(study).reward))
        changes.append(f"The reward was changed on Prolific, from {was} to {now}.")
    found = study.ledger.filter(kind=LedgerEntry.Kind.EXTEND, actor=outside.ACTOR)
    if added := sum(found.values_list("places", flat=True)):
        changes.append(f"Added on Prolific: {count(added, 'place')}.")
    if unknown := sum(not balance.rewarded for balance in balances.of(study, status=Status.PARTLY)):
        partial = count(unknown, "partial approval")
        changes.append(Notice(f"Prolific hasn't said what it paid for {partial}, so the Money tab lacks that."))
    return changes


def _places_to_add(study: Study) -> list[str]:
    """While people are working, the lack isn't certain."""
    if not study.is_open or study.submissions.filter(status=Status.ACTIVE, finished=False).exists():
        return []
    taken, people = study.submissions.filter(status__in=Submission.PLACED).count(), places.people_needed(study)
    if (more := taken + people - max(taken, study.recruiter_options["places"])) <= 0:
        return []
    return [Notice(f"Add {count(more, 'place')} on Prolific, unless it already has {taken + people:,} in all.")]


def _instructions(study: Study) -> list[str]:
    stored, reward = study.recruiter_options, money.text(budget.Terms.of(study).reward, study.currency)
    steps = [
        f"Make a study on Prolific with {count(stored['places'], 'place')}, {count(stored['minutes'], 'minute')} and a "
        f"reward of {reward}. Give it this study's address, and record ids by URL parameters.",
        f"Its completion code is {stored['code']}, to review manually: {completion_url(study, stored['code'])}",
        f"Add a second code, {stored['no_work_code']}, that requests a return. It is for those who find no task.",
    ]
    if code := stored.get("no_consent_code"):
        steps.append(f"Add a third, {code}, that also requests a return. It is for those who don't consent.")
    steps.append("Pause, stop and add places on Prolific yourself, and upload its export on the Money tab.")
    if blocked := blocklist(study):
        steps.append(WorkerIds.of(study, "Put these ids on its blocklist:", blocked))
    return steps
