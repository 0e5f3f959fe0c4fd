import os
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import LedgerEntry, Study, Submission
from qaeval.phrases import count, listing
from qaeval.recruiters.base import Action, Found, Marketplace, Plan, spending_lines
from qaeval.recruiters.prolific import client, export, syncing
from qaeval.recruiters.prolific.listing import blocklist, completion_url, remote_id, study_url
from qaeval.recruiters.prolific.options import FEE_RATES, ProlificOptions, plan
from qaeval.studies.core import jobs
from qaeval.studies.crowd import assigning
from qaeval.studies.pay import budget, ledger, payments

Kind = LedgerEntry.Kind
_SHORTEST_REJECTION = 100


class ProlificRecruiter(Marketplace):
    name = "prolific"
    label = "Prolific"
    description = "Each participant gets a bundle of summaries. qaeval publishes, pays and adds places as needed."
    recruited = "on Prolific"
    options_form = ProlificOptions
    credentials = "Prolific token"
    usual_fee_rate = FEE_RATES["academic"]
    actions = (
        Action(
            "export",
            "prolific-export",
            "Read Prolific's export",
            "For a study without the API: the demographic export. Only ids, statuses, times and codes are read.",
            export.load,
            lambda study: bool(study.recruiter_options["by_hand"]),
            takes_file=True,
        ),
    )
    can_request_returns = True
    rejection_categories = {
        "FAILED_CHECK": "Failed attention checks",
        "NO_DATA": "Did no task",
        "LOW_EFFORT": "Low effort",
        "OTHER": "Other",
    }

    def prepare(self, study: Study, options: dict[str, Any], base_url: str) -> Plan:
        return plan(study, options, base_url)

    def launched(self, study: Study) -> None:
        study.tasks_per_worker, places = study.recruiter_options["bundle"], study.recruiter_options["places"]
        study.save(update_fields=["tasks_per_worker"])
        if self.syncs(study):
            ledger.plan(study, "draft", Kind.PREPARE)
        ledger.plan(study, "publish", Kind.PUBLISH, places=places, **ledger.price(study, places))

    def syncs(self, study: Study) -> bool:
        return not study.recruiter_options["by_hand"]

    def one_pass(self, held: jobs.Run) -> bool:
        return syncing.one_pass(held)

    def has_credentials(self) -> bool:
        return bool(os.environ.get(client.TOKEN_VARIABLE, "").strip())

    def check_credentials(self, study: Study) -> str:
        client.token_for(study.recruiter_options["endpoint"])
        return ""

    def to_paste(self, study: Study) -> dict[str, str]:
        """In the forms that Prolific's bulk boxes take."""
        entries = () if self.syncs(study) else ledger.open_entries(study)
        due = [(entry.kind, entry.submission.external_id, entry.amount) for entry in entries if entry.submission]
        return {
            "Approve in bulk": ",".join(key for kind, key, _ in due if kind == Kind.APPROVE),
            "Bonuses in bulk": "\n".join(f"{key},{amount}" for kind, key, amount in due if kind == Kind.BONUS),
        }

    def look_up(self, study: Study, submissions: QuerySet[Submission]) -> Found:
        found = Found()
        if study.ledger.filter(kind=Kind.PUBLISH, state=LedgerEntry.State.DONE).exists():
            with client.Client(study.recruiter_options["endpoint"]) as prolific:
                found.places[None] = prolific.get(f"studies/{remote_id(study)}/")["total_available_places"]
                for submission in submissions:
                    paid = prolific.get(f"submissions/{submission.external_id}/").get("bonus_payments") or ()
                    found.bonuses[submission] = [Decimal(str(cents)) / 100 for cents in paid]
        return found

    def worker_url(self, study: Study, base_url: str) -> str:
        return "" if self.syncs(study) else study_url(study)

    def check_rejection(self, study: Study, submissions: Sequence[Submission], message: str, category: str) -> None:
        if category not in self.rejection_categories:
            raise QaevalError("Choose the ground for the rejection.")
        if len(message) < _SHORTEST_REJECTION:
            raise QaevalError(
                f"Prolific needs a reason of {_SHORTEST_REJECTION} characters or more; this has {len(message)}."
            )
        failed, limit = payments.failed_checks(study), payments.checks_to_reject(study)
        for worker in (submission.worker for submission in submissions if submission.worker):
            if category == "FAILED_CHECK" and failed.get(worker.pk, 0) < limit:
                raise QaevalError(
                    f"Prolific allows this only after {count(limit, 'failed attention check')}, and {worker.pseudonym} "
                    f"failed {failed.get(worker.pk, 0)}. Ask for a return instead, or approve and exclude."
                )
            if category == "NO_DATA" and assigning.tasks_done(study, worker.pk):
                raise QaevalError(f"{worker.pseudonym} did finish some tasks.")

    def status(self, study: Study) -> list[str]:
        statuses = Counter(submission.get_status_display().lower() for submission in study.submissions.all())
        found = listing((f"{number:,} {status}" for status, number in statuses.most_common()), most=7)
        counts = f"{count(statuses.total(), 'submission')}{f': {found}' if found else ''}."
        if not self.syncs(study):
            return [*_instructions(study), counts]
        done = study.ledger.filter(kind__in=(Kind.PUBLISH, Kind.EXTEND), state=LedgerEntry.State.DONE)
        if not (places := sum(done.values_list("places", flat=True))):
            return ["Not published yet."]
        return [
            f"Published as study {remote_id(study)}, with {count(places, 'place')}.",
            counts,
            *spending_lines(study),
        ]


def _instructions(study: Study) -> list[str]:
    stored, reward = study.recruiter_options, money.text(budget.Terms.of(study).reward, study.currency)
    lines = [
        f"Make a study on Prolific with {count(stored['places'], 'place')}, {count(stored['minutes'], 'minute')} and a "
        f"reward of {reward}. Give it this study's address, and record ids by URL parameters.",
        f"Its completion code is {stored['code']}, to review manually: {completion_url(study, stored['code'])}",
        f"Add a second code, {stored['no_work_code']}, that requests a return. It is for those who find no task.",
        "Pause, stop and add places on Prolific yourself, and upload its export on the Money tab.",
    ]
    return lines + [
        f"Put these ids on its blocklist: {', '.join(blocked)}" for blocked in [blocklist(study)] if blocked
    ]
