"""Whatever happens on MTurk, and in whatever order, everyone ends with exactly what they earned."""

from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import strategies as st

from qaeval.recruiters.mturk.standin.marketplace import Marketplace, Refusal
from tests.support import money_machine
from tests.support.crowds import MTurkCrowd
from tests.support.factories import draft
from tests.support.money_machine import MoneyMachine, Person, for_one, step

REWARD = Decimal("0.53")


def has(*statuses):
    """A HIT's deletion, a return and a time-out each take work off the marketplace."""
    return lambda self, person: (
        person.work.status in statuses
        and any(work is person.work for hit in self.crowd.listings() for work in hit.work)
    )


class MTurkMachine(MoneyMachine):
    options = {"reward": str(REWARD)}
    deleted = reopened = False

    def enter(self):
        """Most take both HITs."""
        started = self.crowd.start(len(self.people) * 2 // 3)
        if started and all(person.work is not started[0] for person in self.people):
            self.people.append(person := Person(*started))
            return person

    def row(self, person):
        """A returned assignment's id goes to the next worker, who may be the same person."""
        return super().row(person) if person.work.status != "Accepted" else self.study.submissions.none()

    def hand_in(self, person):
        if has("Accepted")(self, person):
            self.crowd.hand_in(person.work, person.page)

    @for_one(has("Accepted"))
    def time_out(self, person):
        self.market.time_out(person.work)

    @for_one(has("Accepted"))
    def give_back(self, person):
        self.crowd.give_back(person.work)

    # The researcher, on MTurk's site

    def hit(self, which):
        return (hits := self.crowd.listings()) and hits[which % len(hits)]

    @step(which=st.integers(0, 1))
    def expire_on_site(self, which):
        if not (hit := self.hit(which)) or hit.expiration < self.market.now():
            return False
        self.market.expire(hit)
        self.halts[hit.id] = hit
        self.did["expire"] += 1

    @step(which=st.integers(0, 1))
    def add_on_site(self, which):
        if not (hit := self.hit(which)) or hit.properties["MaxAssignments"] > 5:
            return False
        self.market.add_assignments(hit, 1)

    @step(which=st.integers(0, 1))
    def delete_on_site(self, which):
        """MTurk says nothing of a deleted HIT, so what no sync has seen, or a restore forgets, can't be known."""
        if self.backup or not (hit := self.hit(which)):
            return False
        if hit.expiration > self.market.now():
            self.market.expire(hit)
            self.halts[hit.id] = hit
        self.sync(), self.sync()
        with suppress(Refusal):
            if not self.study.ledger.filter(state="unclear").exists():
                self.market.delete(hit)
                self.halts[hit.id], self.deleted = hit, True
                self.sync()
                self.did["delete"] += 1

    @for_one(has("Submitted"))
    def approve_on_site(self, person):
        self.market.approve(person.work)

    @for_one(has("Submitted"))
    def reject_on_site(self, person):
        self.market.reject(person.work)

    @for_one(has("Submitted", "Approved"))
    def give_on_site(self, person):
        self.market.pay_bonus(person.work, amount := self.new_amount())
        person.top_ups += amount

    # What must hold

    def may_reopen(self):
        """A HIT that is made after a backup can't be tied to its document again."""
        self.reopened |= (allowed := not (self.backup and self.deleted))
        return allowed

    def may_back_up(self):
        return not (self.reopened and self.deleted)

    def before_sync(self):
        self.before = len(self.crowd.listings()), {i: h.properties["MaxAssignments"] for i, h in self.halts.items()}

    def after_sync(self):
        for hit in self.halts.values():
            assert hit.expiration < self.market.now()
            assert hit.properties["MaxAssignments"] == self.before[1][hit.id]
        if self.people and not self.reopened:
            assert len(self.crowd.listings()) == self.before[0]
        assert all(person.work.rewards <= 1 for person in self.people)

    def everyone_leaves(self):
        for person in self.people:
            if has("Accepted")(self, person):
                self.market.time_out(person.work)

    def earned(self, person):
        """MTurk has no way to pay for an assignment that was never handed in."""
        return REWARD if person.work.status in ("Submitted", "Approved") else 0

    def received(self, person):
        return self.market.received(person.work)

    def spent(self):
        return self.market.spent()


@pytest.mark.django_db
@pytest.mark.slow
def test_everyone_ends_with_what_they_earned(standin, settings):
    settings.QAEVAL_RECONCILE_SECONDS = 0
    draft(documents=2, systems=2, workers=1)

    def new_crowd():
        standin.market = Marketplace()
        return MTurkCrowd(standin)

    did = money_machine.run(MTurkMachine, new_crowd)
    assert all(did[rule] for rule in ("time_out", "expire", "delete", "erase", "restore"))
