"""What Prolific charges, in cents."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Self

LEAST_HOURLY = {"GBP": 600, "USD": 800}


def whole(cents: Decimal) -> int:
    return int(cents.to_integral_value(ROUND_HALF_UP))


@dataclass(frozen=True)
class Charge:
    amount: int
    fees: int
    vat: int

    @classmethod
    def of(cls, amount: int, vat_rate: Decimal) -> Self:
        fees = whole(Decimal(amount) / 3)
        return cls(amount, fees, whole(fees * Decimal(vat_rate)))

    @property
    def total(self) -> int:
        return self.amount + self.fees + self.vat
