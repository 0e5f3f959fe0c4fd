"""The ledger's calls, as Prolific takes them."""

from decimal import Decimal

from qaeval import money
from qaeval.models import LedgerEntry, Study
from qaeval.recruiters.prolific import listing
from qaeval.recruiters.prolific.client import Client, Json
from qaeval.studies.pay import ledger

Kind = LedgerEntry.Kind
UNPUBLISHED = "UNPUBLISHED"


class Calls(ledger.Caller):
    def __init__(self, prolific: Client, study: Study) -> None:
        self.prolific, self.study = prolific, study

    def get_ready(self, entry: LedgerEntry) -> None:
        """Setting a bonus up pays nothing. Its kind is counted first, since only a higher count can confirm it."""
        if entry.kind == Kind.BONUS:
            entry.detail = {"alike_before": self._bonuses_alike(entry)}
            bonus = {"study_id": listing.remote_id(self.study), "csv_bonuses": f"{_id(entry)},{entry.amount}"}
            batch = self.prolific.change("POST", "submissions/bonus-payments/", json=bonus)
            entry.external_id = _required(batch, "id")
            entry.fee = money.rounded(Decimal(str(batch["total_amount"])) / 100) - entry.amount

    def send(self, entry: LedgerEntry) -> bool:
        change = self.prolific.change
        match entry.kind:
            case Kind.PREPARE:
                entry.external_id = _required(change("POST", "studies/", json=listing.draft(self.study)), "id")
            case Kind.PUBLISH:
                self.transition("PUBLISH")
            case Kind.EXTEND:
                change("PATCH", self._path, json={"total_available_places": entry.detail["total"]})
            case Kind.APPROVE:
                change("POST", f"submissions/{_id(entry)}/transition/", json={"action": "APPROVE"})
            case Kind.REJECT:
                rejection = {
                    "action": "REJECT",
                    "message": entry.message,
                    "rejection_category": entry.detail["category"],
                }
                change("POST", f"submissions/{_id(entry)}/transition/", json=rejection)
            case Kind.RETURN:
                change(
                    "POST",
                    f"submissions/{_id(entry)}/request-return/",
                    json={"request_return_reasons": [entry.message]},
                )
            case Kind.BONUS:
                change("POST", f"bulk-bonus-payments/{entry.external_id}/pay/")
                return False  # It is accepted now, and paid later.
        return True

    def happened(self, entry: LedgerEntry) -> bool:
        match entry.kind:
            case Kind.PREPARE:
                name = listing.internal_name(self.study)
                entry.external_id = next(
                    (s["id"] for s in self.prolific.pages("studies/") if s.get("internal_name") == name), ""
                )
                return bool(entry.external_id)
            case Kind.PUBLISH:
                return bool(self.remote()["status"] != UNPUBLISHED)
            case Kind.EXTEND:
                return bool(self.remote()["total_available_places"] >= entry.detail["total"])
            case Kind.RETURN:
                return bool(self._submission(entry).get("return_requested"))
            case Kind.BONUS:
                return bool(self._bonuses_alike(entry) > entry.detail["alike_before"])
        return bool(self._submission(entry)["status"] == ("APPROVED" if entry.kind == Kind.APPROVE else "REJECTED"))

    def is_safe_to_repeat(self, entry: LedgerEntry) -> bool:
        return entry.kind not in (Kind.PREPARE, Kind.BONUS)

    def remote(self) -> Json:
        return self.prolific.get(self._path)

    def transition(self, action: str) -> None:
        self.prolific.change("POST", f"{self._path}transition/", json={"action": action})

    @property
    def _path(self) -> str:
        return f"studies/{listing.remote_id(self.study)}/"

    def _submission(self, entry: LedgerEntry) -> Json:
        return self.prolific.get(f"submissions/{_id(entry)}/")

    def _bonuses_alike(self, entry: LedgerEntry) -> int:
        return sum(
            Decimal(str(cents)) == entry.amount * 100 for cents in self._submission(entry).get("bonus_payments") or ()
        )


def _id(entry: LedgerEntry) -> str:
    return entry.submission.external_id if entry.submission else ""


def _required(reply: Json, name: str) -> str:
    if not reply.get(name):
        raise ledger.Unknown(f"Prolific's reply has no {name}.")
    return str(reply[name])
