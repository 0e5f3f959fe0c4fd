"""The choices of a Prolific launch, and what follows from them."""

import math
from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.models import Study
from qaeval.models.crowd import completion_code
from qaeval.phrases import listing, quoted
from qaeval.recruiters import address
from qaeval.recruiters.base import Plan
from qaeval.recruiters.prolific.client import TOKEN_VARIABLE, Client, Json
from qaeval.recruiters.quotes import PaidOptions, Quote, comma_separated, fair_reward
from qaeval.studies.lifecycle import checks
from qaeval.studies.material import effort

FEE_RATES = {"academic": Decimal("0.3334"), "corporate": Decimal("0.4286")}
_NAMED_FILTERS = {"countries": "current-country-of-residence", "languages": "fluent-languages"}


class ProlificOptions(PaidOptions):
    bundle = forms.IntegerField(
        label="Summaries for each participant",
        initial=10,
        min_value=1,
        help_text="Each is of a different document. The number of places follows from this.",
    )
    reward = forms.DecimalField(
        label="Reward for each participant",
        required=False,
        min_value=money.CENT,
        max_digits=6,
        decimal_places=2,
        help_text="If empty: Prolific's recommended hourly rate, for the estimated time.",
    )
    currency = forms.ChoiceField(
        initial="GBP", choices=[(code, code) for code in money.SYMBOLS], help_text="That of your Prolific workspace."
    )
    minutes = forms.IntegerField(
        label="Minutes for each participant",
        required=False,
        min_value=1,
        max_value=600,
        help_text="If empty: estimated.",
    )
    countries = forms.CharField(required=False, help_text="Of residence, such as: United Kingdom, United States")
    languages = forms.CharField(required=False, help_text="Spoken fluently, such as: English")
    project = forms.RegexField(
        r"^\w+$", label="Project id", required=False, help_text="If empty: your default project."
    )
    by_hand = forms.BooleanField(
        label="Without the API",
        required=False,
        help_text=f"With no {TOKEN_VARIABLE}: you paste an address and codes into Prolific, and upload its export.",
    )
    account = forms.ChoiceField(
        initial="academic",
        choices=[(name, name) for name in FEE_RATES],
        help_text="Sets the fee without the API. With it, Prolific's own calculator does.",
    )
    endpoint = forms.URLField(
        required=False, assume_scheme="https", help_text="Only for a local stand-in. If empty: QAEVAL_PROLIFIC_URL."
    )
    field_order = ["bundle", "reward", "currency", "minutes", "budget", "countries", "languages"]


def plan(study: Study, options: dict[str, Any], base_url: str) -> Plan:
    bundle = min(options["bundle"], effort.planned_tasks(study))
    design = checks.Design(study.documents.count(), study.systems.count(), study.workers_per_summary, bundle)
    minutes = options["minutes"] or math.ceil((effort.start_seconds(study) + bundle * effort.task_seconds(study)) / 60)
    seconds, places = Decimal(60 * minutes), design.fewest_workers
    reward = options["reward"] or fair_reward(options["currency"], seconds)
    endpoint, filters = options["endpoint"] or settings.QAEVAL_PROLIFIC_URL, []
    if options["by_hand"]:
        if any(options[name] for name in (*_NAMED_FILTERS, "min_approval", "project")):
            raise QaevalError("Without the API, choose the filters and the project on Prolific itself.")
        address.require_public(base_url, endpoint)
        fee, note = money.rounded_up(reward * FEE_RATES[options["account"]]), "Prolific may add VAT to its fee."
    else:
        with Client(endpoint) as prolific:
            address.require_public(base_url, endpoint)
            asked = {"reward": int(reward * 100), "total_available_places": places}
            total = Decimal(str(prolific.ask("POST", "study-cost-calculator/", json=asked)["total_cost"])) / 100
            fee, note = money.rounded_up(total / places - reward), "The fee is from Prolific's calculator."
            filters = _filters(prolific, options)
    stored = {
        "endpoint": endpoint,
        "base_url": base_url,
        "reward": str(money.rounded(reward)),
        "fee": str(fee),
        "bonus_fee_rate": str((fee / reward).quantize(Decimal("0.0001"))),
        "bundle": bundle,
        "places": places,
        "minutes": minutes,
        "filters": filters,
        "code": completion_code(),
        "no_work_code": completion_code(),
    }
    kept = {name: options[name] for name in ("project", "by_hand", "exclude_earlier", "review_by_hand")}
    return Plan(
        stored | kept, Quote(options["currency"], places, bundle, seconds, reward, fee, options["budget"], (note,))
    )


def _filters(prolific: Client, options: dict[str, Any]) -> list[Json]:
    """Prolific numbers its countries and languages, so their names are looked up."""
    filters: list[Json] = []
    wanted = {_NAMED_FILTERS[name]: comma_separated(options[name]) for name in _NAMED_FILTERS if options[name]}
    offered = {f["filter_id"]: f.get("choices") or {} for f in prolific.get("filters/")["results"]} if wanted else {}
    for filter_id, names in wanted.items():
        labels = offered.get(filter_id, {})
        ids = {str(label).casefold(): choice for choice, label in labels.items()}
        if unknown := [name for name in names if name.casefold() not in ids]:
            examples = listing(map(str, labels.values()))
            raise QaevalError(f"Prolific's filter {filter_id} has no {quoted(unknown[0])}. It has: {examples}.")
        filters.append({"filter_id": filter_id, "selected_values": [ids[name.casefold()] for name in names]})
    if options["min_approval"]:
        filters.append(
            {"filter_id": "approval_rate", "selected_range": {"lower": options["min_approval"], "upper": 100}}
        )
    return filters
