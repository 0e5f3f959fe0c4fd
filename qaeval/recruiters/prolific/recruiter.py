import os
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from qaeval.errors import QaevalError
from qaeval.models import LedgerEntry, Study, Submission
from qaeval.phrases import count
from qaeval.recruiters.base import REOPEN, Action, Found, Marketplace, Plan
from qaeval.recruiters.prolific import calls, client, export, status, syncing
from qaeval.recruiters.prolific.listing import remote_id, study_url
from qaeval.recruiters.prolific.options import FEE_RATES, ProlificOptions, plan
from qaeval.studies.core import jobs
from qaeval.studies.crowd import assigning
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.pay import ledger, payments

Kind, State = LedgerEntry.Kind, LedgerEntry.State
_SHORTEST_REJECTION = 100


class ProlificRecruiter(Marketplace):
    name = "prolific"
    label = "Prolific"
    description = "Each participant gets a bundle of summaries. qaeval publishes, pays and adds places as needed."
    recruited = "on Prolific"
    options_form = ProlificOptions
    credentials = "Prolific token"
    usual_fee_rate = FEE_RATES["academic"]
    launch_calls = (Kind.PREPARE, Kind.PUBLISH)
    actions = (
        REOPEN,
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
        study.recruiter_options[lifecycle.BEFORE_LAUNCH] = {"tasks_per_worker": study.tasks_per_worker}
        study.tasks_per_worker, places = study.recruiter_options["bundle"], study.recruiter_options["places"]
        study.save(update_fields=["tasks_per_worker", "recruiter_options"])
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
        """In the forms that Prolific's bulk boxes take. What may have been paid already is left out."""
        entries = () if self.syncs(study) else ledger.open_entries(study).select_related("submission__worker")
        due = [(entry, entry.submission) for entry in entries if entry.submission and entry.state == State.PLANNED]
        bonuses = [(entry.amount, submission) for entry, submission in due if entry.kind == Kind.BONUS]
        return {
            "Approve in bulk": ",".join(s.external_id for entry, s in due if entry.kind == Kind.APPROVE),
            "Bonuses in bulk": "\n".join(f"{s.worker.name},{amount}" for amount, s in bonuses if s.worker),
            "Bonuses of erased workers, by submission id": "\n".join(
                f"{s.external_id},{amount}" for amount, s in bonuses if not s.worker
            ),
        }

    def look_up(self, study: Study, submissions: QuerySet[Submission]) -> Found:
        found = Found()
        if study.ledger.filter(kind=Kind.PUBLISH, state=State.DONE).exists():
            with client.Client(study.recruiter_options["endpoint"]) as prolific:
                found.places[None] = prolific.get(f"studies/{remote_id(study)}/")["total_available_places"]
                found.bonuses = {s: calls.bonuses_of(prolific, s.external_id) for s in submissions}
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
        return status.lines(study)
