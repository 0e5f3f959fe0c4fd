"""The currency and the funds of the workspace that pays for a study. Prolific takes a reward as a bare number."""

from dataclasses import dataclass
from decimal import Decimal

import httpx

from qaeval.recruiters.prolific.client import Client, amount_of
from qaeval.studies.pay.ledger import Refused


@dataclass(frozen=True)
class Funds:
    currency: str
    available: Decimal


def funds(prolific: Client, project: str | None) -> list[Funds]:
    """Of the project's workspace, or without a project of all. One whose balance is hidden from us is left out."""
    if project:
        ids = [prolific.get(f"projects/{project}/")["workspace"]]
    else:
        ids = [workspace["id"] for workspace in prolific.get("workspaces/")["results"]]
    found = []
    for workspace in ids:
        try:
            balance = prolific.get(f"workspaces/{workspace}/balance/")
            found.append(Funds(balance["currency_code"], amount_of(balance["available_balance"])))
        except Refused as error:
            if error.status != httpx.codes.FORBIDDEN:
                raise
    return found


def in_currency(found: list[Funds], currency: str) -> Decimal | None:
    """The most that one of them has. Raises if they all pay in another currency."""
    if found and all(each.currency != currency for each in found):
        text = f"The Prolific workspace pays in {found[0].currency}, not in {currency}. Choose that currency."
        raise Refused(text, httpx.codes.CONFLICT)
    return max((each.available for each in found if each.currency == currency), default=None)


def require_currency(prolific: Client, project: str | None, currency: str) -> None:
    in_currency(funds(prolific, project), currency)
