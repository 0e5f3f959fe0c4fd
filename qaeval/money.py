"""Amounts of money: always a Decimal, and always beside a currency."""

from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")
ZERO = Decimal("0.00")
SYMBOLS = {"GBP": "£", "USD": "$"}


def rounded(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def rounded_up(amount: Decimal) -> Decimal:
    """For what a worker is owed, and for costs that must stay under a cap."""
    return amount.quantize(CENT, ROUND_CEILING)


def total(amounts: Iterable[Decimal]) -> Decimal:
    """Summed here, since SQLite would sum in floating point."""
    return sum(amounts, ZERO)


def text(amount: Decimal, currency: str) -> str:
    return f"{SYMBOLS.get(currency, currency + ' ')}{rounded(amount):,}"
