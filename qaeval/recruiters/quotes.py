"""What a paid launch will cost, shown before anything is frozen."""

from dataclasses import dataclass
from decimal import Decimal

from django import forms

from qaeval import money
from qaeval.errors import QaevalError
from qaeval.phrases import count

MINIMUM_HOURLY = {"GBP": Decimal(6), "USD": Decimal(8)}
"""Prolific's. MTurk has none, so its launches are held to the same."""
RECOMMENDED_HOURLY = {"GBP": Decimal(9), "USD": Decimal(12)}
_RESERVE = Decimal("1.25")


class PaidOptions(forms.Form):
    """The choices that every marketplace has."""

    budget = forms.DecimalField(
        required=False,
        min_value=money.CENT,
        max_digits=10,
        decimal_places=2,
        help_text="The most that the study may cost, with fees, replacements and bonuses. If empty: a quarter more "
        "than the launch costs.",
    )
    min_approval = forms.IntegerField(
        label="Lowest approval rate, in per cent", required=False, min_value=1, max_value=100
    )
    exclude_earlier = forms.BooleanField(
        label="Keep out everyone from earlier studies",
        required=False,
        help_text="Blocked workers are always kept out.",
    )
    review_by_hand = forms.BooleanField(
        label="Approve by hand",
        required=False,
        help_text="Otherwise finished work is approved at the next sync, unless it failed the attention checks.",
    )


def comma_separated(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


@dataclass(frozen=True)
class Quote:
    currency: str
    places: int
    tasks: int
    """In one place."""
    seconds: Decimal
    """For one place, as estimated."""
    reward: Decimal
    fee: Decimal
    """On one reward, and rounded only if the marketplace rounds each."""
    cap: Decimal | None
    notes: tuple[str, ...] = ()
    funds: Decimal | None = None
    """What the account has, if that is known."""
    minimum_applies: bool = False

    def __post_init__(self) -> None:
        if self.budget < self.cost:
            raise QaevalError(
                f"The launch costs {self._text(self.cost)}, which is over the budget of {self._text(self.budget)}."
            )

    @property
    def cost(self) -> Decimal:
        return money.rounded(self.places * (self.reward + self.fee))

    @property
    def budget(self) -> Decimal:
        two_places = 2 * money.rounded_up(self.reward + self.fee)
        return self.cap or money.rounded_up(max(self.cost * _RESERVE, self.cost + two_places))

    @property
    def hourly(self) -> Decimal:
        return money.rounded(self.reward * 3600 / self.seconds)

    @property
    def figures(self) -> dict[str, str]:
        return {
            "Cost, with fees": self._text(self.cost),
            "Budget": self._text(self.budget),
            "Estimated time": f"{self.seconds / 60:.1f} min",
            "Hourly rate": self._text(self.hourly),
        }

    @property
    def lines(self) -> list[str]:
        each = f"{self._text(self.reward)}, plus {self._text(self.cost - self.places * self.reward)} in fees for all"
        return [f"{count(self.places, 'place')} of {count(self.tasks, 'task')}, each at {each}.", *self.notes]

    @property
    def warning(self) -> str:
        minimum, recommended = MINIMUM_HOURLY[self.currency], RECOMMENDED_HOURLY[self.currency]
        if self.reward * 3600 >= minimum * self.seconds:
            return ""
        return (
            f"{self._text(self.hourly)} an hour is under Prolific's minimum of {self._text(minimum)}. A reward of "
            f"{self._text(fair_reward(self.currency, self.seconds))} pays the recommended {self._text(recommended)}."
        )

    @property
    def refusal(self) -> str:
        """Why the marketplace would not publish it."""
        if self.minimum_applies and self.warning:
            return self.warning
        if self.funds is not None and self.funds < self.cost:
            return f"The launch costs {self._text(self.cost)}, and the account has {self._text(self.funds)}."
        return ""

    def _text(self, amount: Decimal) -> str:
        return money.text(amount, self.currency)


def fair_reward(currency: str, seconds: Decimal) -> Decimal:
    return money.rounded_up(RECOMMENDED_HOURLY[currency] * seconds / 3600)
