"""The researcher's page, for changing a study without qaeval's knowledge, as Prolific's site lets one do."""

import re
from collections.abc import Callable
from decimal import Decimal
from html import escape
from typing import Any

from qaeval.phrases import count
from qaeval.recruiters import standins
from qaeval.recruiters.prolific.standin.marketplace import ALLOWED_FROM, Marketplace
from qaeval.recruiters.prolific.standin.records import Listing, Refusal, Work
from qaeval.recruiters.standins import Reply

HOME = "/researcher"
_Buttons = dict[str, tuple[str, Callable[[Marketplace, Any], None]]]
_FOR_A_STUDY: _Buttons = {
    "paused": ("Pause", Marketplace.pause),
    "started": ("Resume", Marketplace.resume),
    "stopped": ("Stop", Marketplace.stop),
}
_FOR_WORK: _Buttons = {
    "timed out": ("Time out", Marketplace.time_out),
    "approved": ("Approve", Marketplace.approve),
    "rejected": ("Reject", Marketplace.reject),
}
_SIGNS = {"GBP": "£", "USD": "$"}


def respond(market: Marketplace, method: str, path: str, fields: dict[str, str]) -> Reply:
    if path != HOME:
        raise Refusal("There is no such page.")
    if method != "POST":
        return Reply(200, _page(market))
    try:
        _change(market, fields)
    except Refusal as refusal:
        return Reply(400, _page(market, f'<p role="alert">{escape(str(refusal))}</p>'))
    return Reply(303, "", headers={"Location": HOME})


def _change(market: Marketplace, fields: dict[str, str]) -> None:
    change, key, number = (fields.get(name, "") for name in ("change", "id", "number"))
    if change in _FOR_A_STUDY:
        _FOR_A_STUDY[change][1](market, market.study(key))
    elif change in _FOR_WORK:
        _FOR_WORK[change][1](market, market.submission(key))
    elif change == "adjusted":
        if not re.fullmatch(r"\d{1,6}(\.\d{0,2})?|\.\d{1,2}", number):
            raise Refusal("Give an amount such as 1.50.")
        market.raise_reward(market.study(key), int(Decimal(number) * 100))
    elif change == "given more places":
        if not re.fullmatch(r"\d{1,6}", number):
            raise Refusal("Give a whole number of places.")
        market.add_places(market.study(key), int(number))
    else:
        raise Refusal("There is no such change.")


def _page(market: Marketplace, alert: str = "") -> str:
    studies = "".join(_study(market, study) for study in reversed(market.studies.values()))
    return standins.page(
        "Prolific stand-in: your studies",
        f"{alert}<p>{_money(market, market.balance)} is available. qaeval learns of a change here at its next sync. "
        f'<a href="/">Take part</a></p>{studies or "<p>No study has been launched yet.</p>"}',
    )


def _study(market: Marketplace, study: Listing) -> str:
    facts = (
        f"{len(study.placed)} of {count(study.places, 'place')} taken, at {_money(market, study.reward)} each. "
        f"{_money(market, market.spent(study))} spent, with fees."
    )
    return (
        f"<section><h2>{escape(study.properties.get('name', study.id))}</h2>"
        f"<p><strong>{study.status}</strong>. {facts}</p>{_buttons(study, _FOR_A_STUDY)}"
        f"{_number_form(study, 'adjusted', 'New reward', 'Raise the reward', step='0.01')}"
        f"{_number_form(study, 'given more places', 'More places', 'Add places', step='1')}"
        f"<ul>{''.join(_work(market, work) for work in study.work)}</ul></section>"
    )


def _work(market: Marketplace, work: Work) -> str:
    paid = _money(market, work.reward_paid + sum(cents for _, cents in work.bonuses))
    return f"<li>{escape(work.participant)}: <b>{work.status}</b>, paid {paid}{_buttons(work, _FOR_WORK)}</li>"


def _buttons(thing: Listing | Work, buttons: _Buttons) -> str:
    offered = "".join(
        standins.button(HOME, label, change=change, id=thing.id)
        for change, (label, _) in buttons.items()
        if thing.status in ALLOWED_FROM[change]
    )
    return f'<div class="buttons">{offered}</div>'


def _number_form(study: Listing, change: str, label: str, button: str, step: str) -> str:
    if study.status not in ALLOWED_FROM[change]:
        return ""
    return (
        f'<form method="post" action="{HOME}"><input type="hidden" name="change" value="{change}">'
        f'<input type="hidden" name="id" value="{escape(study.id)}">'
        f'<label>{label} <input type="number" name="number" min="{step}" step="{step}" required></label> '
        f"<button>{button}</button></form>"
    )


def _money(market: Marketplace, cents: int) -> str:
    return f"{_SIGNS[market.currency]}{Decimal(cents) / 100:,.2f}"
