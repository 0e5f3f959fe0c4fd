"""Amounts of money: always a Decimal, and always beside a currency."""

import re
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal

from qaeval.errors import QaevalError

CENT = Decimal("0.01")
ZERO = Decimal("0.00")
SYMBOLS = {"GBP": "£", "USD": "$"}


def rounded(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def rounded_up(amount: Decimal) -> Decimal:
    """For what a worker is owed, and for costs that must stay under a cap."""
    return amount.quantize(CENT, ROUND_CEILING)


def exact(amount: Decimal) -> Decimal:
    """For a fee or a rate that is multiplied before it is rounded."""
    return amount.quantize(Decimal("1e-10"), ROUND_CEILING).normalize()


def split(amount: Decimal, parts: int) -> list[Decimal]:
    """Into whole cents that are as equal as can be. The odd cents come first."""
    each, odd = divmod(int(abs(amount) / CENT), parts)
    return [(CENT * (each + (place < odd))).copy_sign(amount) for place in range(parts)]


def total(amounts: Iterable[Decimal]) -> Decimal:
    """Summed here, since SQLite would sum in floating point."""
    return sum(amounts, ZERO)


def text(amount: Decimal, currency: str) -> str:
    return f"{SYMBOLS.get(currency, currency + ' ')}{rounded(amount):,}"


def typed_amount(text: str) -> Decimal:
    if not re.fullmatch(r"\d{1,8}([.,]\d{1,2})?", text.strip()):
        raise QaevalError("Give an amount such as 1.50, with no currency sign.")
    return rounded(Decimal(text.strip().replace(",", ".")))
