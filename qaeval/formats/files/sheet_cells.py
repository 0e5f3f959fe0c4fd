"""What was typed into a spreadsheet's cell, as far as its value and number format tell."""

import re
from datetime import date, datetime, time, timedelta
from fractions import Fraction

from qaeval.formats.cells import number_text
from qaeval.formats.files.sheet_survey import NO_VALUE

_RETYPE = "Format the column as Text, and type it again."
_EXACT_DIGITS = 15


class Lost(str):
    """The text of a cell that no longer holds what was typed. That matters only in a column that is loaded."""

    cause: str

    def __new__(cls, text: str, cause: str) -> "Lost":
        lost = super().__new__(cls, text)
        lost.cause = cause
        return lost


class Dated(str):
    """A date in ISO 8601, however it was typed."""


def error_text(error: str) -> str:
    if error == NO_VALUE:
        return Lost(error, "is a formula with no result. Open the workbook in a spreadsheet program, and save it.")
    # Typing "#N/A" gives that error, where typing "-- none" gives #NAME?.
    return error if error == "#N/A" else Lost(error, f"holds the error {error}. {_RETYPE}")


def as_typed(value: object, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format)
        case date():
            return _date(value, number_format)
        case time():
            return f"{value.hour}:{value:%M:%S}".removesuffix(":00")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
        case _:
            return str(value)


def _number(value: float, number_format: str) -> str:
    text = number_text(value)
    if not abs(value) < 10**_EXACT_DIGITS:
        return Lost(text, f"is the number {text}, of which a spreadsheet keeps only {_EXACT_DIGITS} digits. {_RETYPE}")
    if not number_format:
        return text
    # "[$€-407]" is a currency and a language, and "_€" only a gap as wide as the sign.
    code = re.sub(r'\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]', r"\1", number_format.partition(";")[0])
    if "%" in code:
        return number_text(value * 100) + "%"
    if "?/" in code and abs((fraction := Fraction(value).limit_denominator(99)) - value) < 1e-12 and value > 0:
        return " ".join(str(part) for part in divmod(fraction, 1) if part)
    if re.fullmatch("0+", code) and text.isdecimal():
        return text.zfill(len(code))
    if sign := re.search("[$£€¥]", code):
        return f"{text} {sign[0]}" if "0" in code[: sign.start()] else sign[0] + text
    return text


def _date(value: date, number_format: str) -> str:
    text = value.isoformat(" ", "seconds").removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
    code = re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", number_format.lower())
    if code and not ("y" in code and "d" in code):  # What becomes of "1/2", "3-1" or "May 2015".
        return Lost(text, f"was turned into the date {text} by the spreadsheet. {_RETYPE}")
    return Dated(text)
