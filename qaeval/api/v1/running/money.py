"""What a study has spent, the real hourly rate, and the ledger."""

from decimal import Decimal
from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import (
    CharField,
    ChoiceField,
    FloatField,
    IntegerField,
    ListField,
    ModelSerializer,
    Serializer,
    SerializerMethodField,
)

from qaeval.api.base import operation
from qaeval.api.fields import Amount, Input, Total
from qaeval.api.parsing import LimitedFiles
from qaeval.api.v1.jobs import StartedSerializer
from qaeval.api.v1.preparing.uploads import FileSerializer
from qaeval.api.v1.running.pay import DecidedSerializer, PaidRoute
from qaeval.api.v1.running.workers import NamesWorkers, NamingSerializer
from qaeval.formats.files.reading import Upload
from qaeval.models import LedgerEntry, Study
from qaeval.recruiters import reconciling, registry
from qaeval.recruiters.base import Action
from qaeval.recruiters.quotes import MINIMUM_HOURLY, RECOMMENDED_HOURLY
from qaeval.studies.pay import balances, budget, ledger, payments


class RateSerializer(Serializer):
    submissions = IntegerField()
    median_seconds = FloatField()
    topped_up = Total(help_text="The most that top-ups have added to one reward.")
    hourly = Total()


class MoneySerializer(Serializer):
    currency = CharField()
    budget = Total()
    paid = Total(help_text="With fees.")
    owed = Total(help_text="Earned and not yet paid, without fees.")
    committed = Total(help_text="The most that the study will cost as it stands.")
    rate = RateSerializer(allow_null=True, help_text="The real one. None until there are three submissions.")
    minimum_hourly = Total()


class BudgetSerializer(Input):
    budget = Amount(source="cap", help_text="With fees.")


class HourlySerializer(Serializer):
    hourly = Amount(required=False, help_text="By default the recommended rate: £9 or $12.")


class TopUpQuoteSerializer(Serializer):
    hourly = Total()
    submissions = IntegerField()
    cost = Total(help_text="With fees.")


class TopUpSerializer(Input):
    hourly = Amount()
    agreed_cost = Amount(help_text="The cost that GET gave for this rate.")


class LedgerEntrySerializer(ModelSerializer):
    worker = SerializerMethodField()
    submission = SerializerMethodField(help_text="The marketplace's id for it. Only with real_ids.")
    choices = SerializerMethodField(help_text="What you may decide about it.")

    class Meta:
        model = LedgerEntry
        fields = [
            *("id", "kind", "state", "worker", "submission", "places", "amount", "fee", "currency", "error", "actor"),
            *("created_at", "sent_at", "settled_at", "choices"),
        ]

    def get_worker(self, entry: LedgerEntry) -> str | None:
        worker = entry.submission.worker if entry.submission else None
        return self.context["view"].name_of(worker) if worker else None

    def get_submission(self, entry: LedgerEntry) -> str | None:
        return entry.submission.external_id if entry.submission and self.context["view"].real_ids else None

    def get_choices(self, entry: LedgerEntry) -> list[str]:
        return ledger.choices(self.context["view"].study, entry)


class LedgerFilterSerializer(NamingSerializer):
    state = ChoiceField(LedgerEntry.State.values, required=False)


class DecisionSerializer(Input):
    outcome = ChoiceField(["done", "again", "cancelled"], help_text="One of the entry's choices.")


class NotesSerializer(StartedSerializer):
    notes = ListField(child=CharField())


def _money(study: Study) -> dict[str, Any]:
    rates = {"rate": payments.real_rate(study), "minimum_hourly": MINIMUM_HOURLY[study.currency]}
    sums = {"budget": study.budget, "owed": balances.outstanding(study), **vars(budget.spending(study))}
    return {"currency": study.currency, **sums, **rates}


class ShowsBudget(PaidRoute):
    def editable(self, study: Study) -> object:
        return str(study.budget)


class Money(ShowsBudget):
    @operation(reply=MoneySerializer)
    def get(self) -> dict[str, Any]:
        """What is paid and committed, and the real hourly rate."""
        return _money(self.study)


class Budget(ShowsBudget):
    @operation(body=BudgetSerializer, reply=MoneySerializer)
    def put(self, cap: Decimal) -> dict[str, Any]:
        """Set the budget, at which new places and bonuses stop."""
        budget.change(self.study, cap, self.actor)
        return _money(self.study)


class TopUp(PaidRoute):
    @operation(query=HourlySerializer, reply=TopUpQuoteSerializer)
    def get(self, hourly: Decimal | None = None) -> dict[str, Any]:
        """What it would cost to bring every paid submission to an hourly rate."""
        hourly = RECOMMENDED_HOURLY[self.study.currency] if hourly is None else hourly
        amounts = payments.top_up_amounts(self.study, hourly).values()
        return {"hourly": hourly, "submissions": len(amounts), "cost": payments.cost_of_bonuses(self.study, amounts)}

    @operation(body=TopUpSerializer, reply=DecidedSerializer)
    def post(self, hourly: Decimal, agreed_cost: Decimal) -> dict[str, Any]:
        """Pay those top-ups. It is refused if they would cost anything else."""
        return self.decided(payments.top_up(self.study, hourly, agreed_cost, self.actor))


class Ledger(NamesWorkers):
    @operation(query=LedgerFilterSerializer, rows=LedgerEntrySerializer)
    def get(self, real_ids: bool, **wanted: str) -> QuerySet[LedgerEntry]:
        """Every call that publishes or pays."""
        self.real_ids = real_ids
        return self.study.ledger.filter(**wanted).select_related("submission__worker")


class Decide(PaidRoute):
    @operation(body=DecisionSerializer, reply=StartedSerializer)
    def post(self, outcome: str) -> dict[str, Any]:
        """Say that an entry is done, must be sent again, or is cancelled.

        Look an unclear payment up on the marketplace first: sending it again could pay twice.
        """
        ledger.decide(self.study, self.chosen(self.study.ledger.all()), outcome, self.actor)
        return self.decided()


class Reconcile(PaidRoute):
    @operation(reply=StartedSerializer, status=202)
    def post(self) -> dict[str, Any]:
        """After a restore, enter later places and bonuses in the ledger, and give the budget back.

        The study's log has the result.
        """
        return {"jobs": [reconciling.request(self.study, self.actor)]}


def _route(action: Action) -> type[PaidRoute]:
    def post(self: PaidRoute, file: Upload | None = None) -> dict[str, Any]:
        return {"notes": registry.act(self.study, action, self.actor, file), **self.decided()}

    post.__doc__ = f"{action.label}.\n\n{action.help}"
    members: dict[str, Any] = {"parser_classes": [LimitedFiles]} if action.takes_file else {}
    members["post"] = operation(body=FileSerializer if action.takes_file else None, reply=NotesSerializer)(post)
    return type(action.route.title().replace("-", ""), (PaidRoute,), members | {"__module__": __name__})


MARKETPLACE_ROUTES = {action.route: _route(action) for action in registry.ACTIONS}
