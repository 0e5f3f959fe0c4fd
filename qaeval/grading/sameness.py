"""Whether an answer is surely another way to write an accepted one. Only such an answer is settled as correct.

The other rules forgive whatever they don't know to matter. This forgives only what is listed here, so every other word,
ending, sign and unit must agree, in the same order.
"""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from qaeval.grading import quantities
from qaeval.grading.normalise import normalise
from qaeval.grading.phrases import MONTH_ORDER, WEEKDAYS, repaired
from qaeval.grading.quantities import CARDINALS, DECADES, ORDINALS, ROMAN, SCALES

_UNITS = {
    "%": "percent|per cent|pct",
    "$": "dollars?",
    "€": "euros?",
    "lb": "lbs",
    "pound": "pounds",
    "sec": "seconds|secs",
    "min": "minutes?|mins",
    "hr": "hours?|hrs",
    "day": "days",
    "week": "weeks|wks?",
    "month": "months",
    "year": "years|yrs?",
    "cm": "centimet(?:re|er)s?",
    "metre": "metres|meters?",
    "km": "kilomet(?:re|er)s?",
    "ft": "foot|feet",
    "mile": "miles",
    "gram": "grams",
    "kg": "kilo(?:gram)?s?",
}
_EXACTLY = {"min": (60, "sec"), "hr": (3600, "sec"), "week": (7, "day"), "year": (12, "month")}
_EXACTLY |= {"metre": (100, "cm"), "km": (100_000, "cm"), "kg": (1000, "gram")}
_SHORT_SCALES = {"k": "thousand", "m": "million", "mn": "million", "bn": "billion"}

_DIGITS = r"(?<![\w.,:/])\d{1,9}(?:\.\d{1,6})?"
_SCALE, _CARDINAL, _ORDINAL = (f"(?:{'|'.join(names)})\\b" for names in (SCALES, CARDINALS, ORDINALS))
_NUMBER = (
    rf"(?:\b(?:half )?a {_SCALE}|{_DIGITS} {_SCALE}|\b{_CARDINAL}|\b{_SCALE}|\b{_ORDINAL})"
    rf"(?:(?:(?<=hundred)|(?<=thousand)) and (?:{_CARDINAL}|{_ORDINAL})| {_CARDINAL}| {_SCALE}|(?<=ty) {_ORDINAL})*"
)
_MONTH = f"({'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTH_ORDER)}|sept)\\b"
_DAY = r"(?<![\w.,:/-])0?([1-9]|[12]\d|3[01])(?:st|nd|rd|th)?"
_TIME = re.compile(rf"(?:\d+ )?{_MONTH}(?: \d{{4}})?|[12]\d\d\d|(?:\d\d)?\d0s|\d+:\d\d [ap]m|{'|'.join(WEEKDAYS)}")
_OPINION = re.compile(r"^\s*i (?:think|believe) (?=\S)", re.IGNORECASE)
_SUBJECT = re.compile(r"^(?:it (?:was|is) |(?:(?:he|she|they) )?(?:(?:is|was|are|were) (?=not ))?)")


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _in_digits(match: re.Match[str]) -> str:
    words = match[0].split()
    words = ["one", *words] if words[0] in SCALES else words
    quantity, end = quantities.read(words, 0) or (None, 0)
    if not quantity or end < len(words) or quantity.unit or quantity.value >= 1e15:
        return match[0]
    return _ordinal(round(quantity.value)) if words[-1] in ORDINALS else f"{quantity.value:.15g}"


def _month(name: str) -> str:
    return next(month for month in MONTH_ORDER if month.startswith(name))


def _date(match: re.Match[str]) -> str:
    """3/5/2016 stays as it is, since only its writer knows which is the month."""
    one, other = int(match["one"]), int(match["other"])
    year_first = match[0].startswith(match["year"])
    month, day = (one, other) if year_first else sorted((one, other))
    clear = 1 <= month <= 12 and (year_first or day > 12 or day == month)
    return f"{day} {MONTH_ORDER[month - 1]} {match['year']}" if clear else match[0]


def _converted(match: re.Match[str]) -> str:
    factor, unit = _EXACTLY.get(match[2], (1, match[2]))
    return f"{(Decimal(match[1]) * factor).normalize():f} {unit}"


_STEPS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"(?<=[a-z])(?!(?<=e)\u0301s?(?!\w))[\u0300-\u036f]+": "",  # Rosé is not rose.
    r" & ": " and ",
    r"\b(do|does|did|is|was|are|were|has|have|had|would|could|should)nt\b": r"\1 not",
    r"\bno one\b": "nobody",
    r"\bunited states(?: of america)?\b|\busa\b": "us",
    r"\bunited kingdom\b": "uk",
    r"\b(?:less|fewer) than\b": "under",
    r"\bmore than\b": "over",
    r"\b(?:around|approximately|approx|roughly) (?=\W?\d)": "about ",
    rf"([£$€]{_DIGITS}) ?(k|m|mn|bn)\b": lambda match: f"{match[1]} {_SHORT_SCALES[match[2]]}",
    r"(?<=\d) ?bn\b": " billion",
    _NUMBER: _in_digits,
    r"(?<!\w)the (?=\w)": "",
    r"^minus (?=[£$€]?\d)": "-",
    r"(?<!\S)(-?)([£$€])(\d+(?:\.\d+)?)(?!\S)": r"\1\3 \2",
    **{rf"(?<=\d) ?(?:{re.escape(unit)}|{names})(?!\S)": f" {unit}" for unit, names in _UNITS.items()},
    r"^between (\d+) and (?=\d)|^(\d+)-(?=\d+ [^\d\s])": r"\1\2 to ",
    r"^1 in (2|4|5|10|20|25|50|100)$": lambda match: f"{100 // int(match[1])} %",
    rf"^({_DIGITS}) ({'|'.join(map(re.escape, _UNITS))})$": _converted,
    rf"\b({'|'.join(DECADES)})\b": lambda match: f"{DECADES[match[1]]}s",
    r"(?<=\d0)'s\b": "s",
    r"(?<![\w.:])0?(\d|1[0-2])(?:[:.](\d\d))? ?([ap]m)\b": lambda match: f"{match[1]}:{match[2] or '00'} {match[3]}",
    r"^(1[3-9]|2[0-3])(:[0-5]\d)$": lambda match: f"{int(match[1]) - 12}{match[2]} pm",
    r"(?<!\S)(?P<year>\d{4})-(?P<one>\d\d)-(?P<other>\d\d)(?!\S)": _date,
    r"(?<!\S)(?P<one>\d\d?)[/.-](?P<other>\d\d?)[/.-](?P<year>\d{4})(?!\S)": _date,
    rf"{_DAY} (?:of )?{_MONTH}": lambda match: f"{match[1]} {_month(match[2])}",
    rf"(?<!\d )\b{_MONTH} {_DAY}(?!\S)": lambda match: f"{match[2]} {_month(match[1])}",
    rf"\b{_MONTH} (?:of )?(?=\d{{4}}\b)": lambda match: f"{_month(match[1])} ",
}
_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in _STEPS.items()]
_NUMERAL = re.compile(rf"(?<=[a-z] )(?!xi)({'|'.join(ROMAN)})$")


def is_surely_same(question: str, gold: str, answer: str) -> bool:
    wanted, given = _written_out(gold), _written_out(_OPINION.sub("", answer))
    place = question.lstrip().lower().startswith("where")
    # Each may lose words that the other lacks, but not both: "he left" is not "she left".
    return wanted in _readings(given) | _shorter(given, place) or given in _numerals(wanted) | _shorter(wanted, place)


@lru_cache(maxsize=4096)
def _written_out(typed: str) -> str:
    text = unicodedata.normalize("NFD", normalise(repaired(typed)))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _readings(given: str) -> set[str]:
    """The gold answer may say which pounds or which nineties an answer means. An answer can't say that for it."""
    pounds = (re.sub(r"(?<=\d )pound\b", unit, given) for unit in ("£", "lb"))
    return {given, *pounds, re.sub(r"^(?=[2-9]0s$)", "19", given), *_numerals(given)}


def _numerals(text: str) -> set[str]:
    """As in Henry VIII and World War II."""
    if not (match := _NUMERAL.search(text)):
        return set()
    return {f"{text[: match.start()]}{number}" for number in (ROMAN[match[1]], _ordinal(ROMAN[match[1]]))}


def _shorter(text: str, place: bool) -> set[str]:
    """Without its subject, or without the "in", "on" or "at" before a time or a place."""
    first, _, rest = text.partition(" ")
    located = first in ("in", "on", "at") and (place or _TIME.fullmatch(rest))
    return {rest if located else _SUBJECT.sub("", text)}
