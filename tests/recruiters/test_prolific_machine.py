"""Whatever happens on Prolific, and in whatever order, everyone ends with exactly what they earned."""

from contextlib import suppress
from decimal import ROUND_CEILING, Decimal

import pytest
from hypothesis import strategies as st

from qaeval.recruiters import registry
from qaeval.recruiters.prolific.standin.marketplace import Marketplace
from qaeval.recruiters.prolific.standin.records import AWAITING, ENDED, Refusal
from qaeval.studies.pay import budget, payments
from tests.support import money_machine
from tests.support.crowds import ProlificCrowd
from tests.support.factories import draft
from tests.support.money_machine import MoneyMachine, for_one, step

BUNDLE, SECONDS = 3, 600


def has(*statuses):
    return lambda self, person: person.work.status in statuses


class ProlificMachine(MoneyMachine):
    options = {"reward": "1.00", "bundle": BUNDLE}
    restarted_unseen = False

    @property
    def listing(self):
        return self.crowd.listings()[0]

    def go_on(self, person):
        """A bundle that runs short is whole, but not for someone who is known to have handed it in early."""
        working = self.row(person).filter(status="active").exists()
        super().go_on(person)
        if person.page:
            ran_short = working and person.page.status == 303
            person.finished |= person.tasks == BUNDLE or ran_short or self.is_told_of_the_whole(person)

    def is_told_of_the_whole(self, person):
        told = person.page.html.select_one("#earned")
        return bool(told) and Decimal(told.text[1:]) >= 1

    def hand_in(self, person):
        with suppress(Refusal):
            if not person.page.html.select_one("#earned"):
                self.crowd.hand_in(person.work, person.page)
                self.note_time(person)

    def note_time(self, person):
        if person.work.completed:
            self.crowd.took(person.work, SECONDS)

    @for_one(has("ACTIVE"))
    def time_out(self, person):
        self.market.time_out(person.work)

    @for_one(has("ACTIVE", AWAITING))
    def give_back(self, person):
        self.market.give_back(person.work)

    @for_one(has("ACTIVE", "TIMED-OUT"))
    def complete_without_a_code(self, person):
        with suppress(Refusal):
            self.market.complete(person.work, "")
            self.note_time(person)

    # The researcher, in qaeval

    @for_one(lambda self, person: self.row(person).filter(status__in=("timed out", "returned", "submitted")).exists())
    def pay_unpaid(self, person):
        self.carry_out(payments.pay_unpaid_work, self.row(person))

    @for_one(MoneyMachine.is_known)
    def ask_for_a_return(self, person):
        self.carry_out(registry.request_return, self.row(person), "Please return it.")

    @step(hourly=st.sampled_from([Decimal(9), Decimal(12)]))
    def top_up(self, hourly):
        """A restore would lose what a top-up was for."""
        if self.backup or self.restored or sum(bool(person.work.completed) for person in self.people) < 3:
            return False
        self.sync(), self.sync()
        amounts = payments.top_up_amounts(self.study, hourly)
        with suppress(budget.OverBudget):
            payments.top_up(self.study, hourly, payments.cost_of_bonuses(self.study, amounts.values()), "")
            for person in self.people:
                if amount := amounts.get(self.row(person).first()):
                    due = self.part_of(hourly * SECONDS / 3600, person)
                    assert self.had_for_work(person) + person.top_ups + amount == due
                    person.top_ups += amount
                    self.did["top_up"] += 1
            self.sync()

    # The researcher, on Prolific's site

    @step(change=st.sampled_from(["pause", "stop"]))
    def halt_on_site(self, change):
        with suppress(Refusal):
            getattr(self.market, change)(self.listing)
            if not self.restarted_unseen:
                self.halts[self.listing.id] = {"seen": False, "places": self.listing.places}
            self.did[change] += 1

    @step(more=st.integers(0, 1))
    def go_on_on_site(self, more):
        was = self.listing.status
        with suppress(Refusal):
            self.market.add_places(self.listing, more) if more else self.market.resume(self.listing)
        if self.listing.status != was:
            self.halts.clear()
            self.restarted_unseen = True
        for halt in self.halts.values():
            halt["places"] = self.listing.places

    @step(cents=st.sampled_from([1, 25]))
    def raise_the_reward(self, cents):
        self.market.raise_reward(self.listing, self.listing.reward + cents)
        self.did["raise_the_reward"] += 1

    @for_one(lambda self, person: person.work.status in (AWAITING, "RETURNED", "TIMED-OUT") and not person.work.bonuses)
    def approve_on_site(self, person):
        self.market.approve(person.work)

    @for_one(has(AWAITING))
    def reject_on_site(self, person):
        self.market.reject(person.work)

    @for_one(has("APPROVED"))
    def give_on_site(self, person):
        self.market.pay_bonus(person.work, int((amount := self.new_amount()) * 100))
        person.top_ups += amount

    # What must hold

    def before_sync(self):
        """A study that fills before any sync has seen it halted looks just like one that was never halted."""
        unseen = any(not halt["seen"] for halt in self.halts.values())
        if unseen and self.listing.status in ENDED and not self.listing.open_places:
            self.halts.clear()
        self.before = [self.had_for_work(person) for person in self.people]

    def after_sync(self):
        self.restarted_unseen = False
        for halt in self.halts.values():
            halt["seen"] = True
            assert (self.listing.status != "ACTIVE", self.listing.places) == (True, halt["places"])
        for person, had in zip(self.people, self.before, strict=True):
            assert person.work.rewards <= 1
            if person.work.status == "REJECTED":
                person.kept = had

    def everyone_leaves(self):
        """Says whether anyone did. An erased person who ignores a request to return is approved only after 21 days."""
        before = [person.work.status for person in self.people]
        for person in self.people:
            if person.work.status == "ACTIVE":
                self.market.time_out(person.work)
            elif person.work.status == AWAITING and person.work.return_requested and not self.is_known(person):
                self.market.give_back(person.work)
        return before != [person.work.status for person in self.people]

    def part_of(self, whole, person):
        part = whole if person.finished else whole * person.tasks / BUNDLE
        return part.quantize(Decimal("0.01"), ROUND_CEILING)

    def earned(self, person):
        reward = Decimal(self.listing.reward) / 100
        if person.work.status == "REJECTED":
            return person.kept
        whole = person.work.status == "APPROVED" or person.promised_whole
        return reward if whole else max(self.part_of(reward, person), person.kept)

    def received(self, person):
        return Decimal(self.market.received(person.work)) / 100

    def spent(self):
        return Decimal(self.market.spent(self.listing)) / 100


@pytest.mark.django_db
@pytest.mark.slow
def test_everyone_ends_with_what_they_earned(prolific, settings):
    settings.QAEVAL_RECONCILE_SECONDS = 0
    draft(documents=BUNDLE, systems=2, workers=2)

    def new_crowd():
        prolific.market = Marketplace()
        return ProlificCrowd(prolific)

    did = money_machine.run(ProlificMachine, new_crowd)
    assert all(did[rule] for rule in ("time_out", "pay_unpaid", "stop", "erase", "restore"))
