"""The batch results that MTurk's Requester site exported: one row per assignment, with a column for each answer."""

import html
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Source, read_rows
from qaeval.formats.kinds.records import AnswerRecord
from qaeval.formats.limits import LONGEST_ANSWER, LONGEST_NAME
from qaeval.formats.rows import Columns, Layout, Row
from qaeval.phrases import quoted

_FIELDS = ("document", "system", "answer", "question", "worker", "not_stated", "stated")
_NUMBER = "{n}"
_MOST_ANSWERS = 200
_PACIFIC = {"PST": -8, "PDT": -7}
_YES = ("true", "yes", "1", "on")


def parse_mapping(lines: Iterable[str]) -> dict[str, str]:
    """Each line is FIELD=COLUMN. docs/files.md has the rest."""
    mapping = {"worker": "WorkerId"}
    for line in filter(str.strip, lines):
        name, _, column = (part.strip() for part in line.partition("="))
        if name not in _FIELDS or not column:
            raise QaevalError(
                f"{quoted(line)} is no mapping. Write FIELD=COLUMN, where FIELD is one of: {', '.join(_FIELDS)}."
            )
        mapping[name] = column
    if missing := [name for name in _FIELDS[:3] if name not in mapping]:
        raise QaevalError(f"The mapping needs {' and '.join(missing)}, such as answer=Answer.answer_{_NUMBER}.")
    return mapping


def read_batch(
    source: Source, mapping: dict[str, str], questions_of: Callable[[str], list[str]], layout: Layout | None = None
) -> list[AnswerRecord]:
    """Without a mapping for `question`, a row's answers go to its document's questions in order."""
    columns = [spec.partition("/")[0] for spec in mapping.values() if not _is_constant(spec)]
    numbered = [
        column.replace(_NUMBER, str(n)) for column in columns if _NUMBER in column for n in range(_MOST_ANSWERS)
    ]
    wanted = Columns(
        tuple(dict.fromkeys(c for c in columns if _NUMBER not in c)), (*numbered, "AssignmentStatus", "SubmitTime")
    )
    records = [record for row in read_rows(source, wanted, layout) for record in _answers(row, mapping, questions_of)]
    if not records:
        raise QaevalError(f"{source.name}: the mapping finds no question in any row.")
    return records


def _answers(row: Row, mapping: dict[str, str], questions_of: Callable[[str], list[str]]) -> Iterator[AnswerRecord]:
    # A field that nobody filled in has no column, so every numbered column shows which answers there are.
    found: set[int] = set()
    for name, spec in mapping.items():
        if _NUMBER in (column := spec.partition("/")[0]):
            if not (present := _numbers(row, column)):
                raise row.place.error(
                    f"no column is called {quoted(column)} with a number for {_NUMBER}, as {name} needs."
                )
            found.update(present)
    # By size, though the file has answer_10 before answer_2.
    numbers = sorted(found) or range(_MOST_ANSWERS if _NUMBER in mapping["answer"] else 1)
    for position, number in enumerate(numbers):
        values = {name: _value(row, spec, number) for name, spec in mapping.items()}
        known = questions_of(values["document"].strip()) if "question" not in mapping else []
        question = values.get("question", "".join(known[position : position + 1])).strip()
        if not question and not values["answer"].strip():
            continue  # The batch has columns for its longest HIT.
        for name in ("document", "system", "worker"):
            if not 0 < len(values[name].strip()) <= LONGEST_NAME:
                raise row.place.error(f"{mapping[name]} is empty or too long, so answer {number} has no {name}.")
        if not question:
            raise row.place.error(f"document {quoted(values['document'])} has no question for answer {number}.")
        if len(values["answer"]) > LONGEST_ANSWER:
            raise row.place.error(f"answer {number} is over the limit of {LONGEST_ANSWER:,} characters.")
        denied = "stated" in values and values["stated"].strip().lower() not in _YES
        yield AnswerRecord(
            row.place,
            values["document"].strip(),
            values["system"].strip(),
            question,
            values["worker"].strip(),
            "" if values["answer"] == "{}" else values["answer"],  # MTurk's way to write a field left empty.
            not_stated=denied or values.get("not_stated", "").strip().lower() in _YES,
            mark=None,
            marked_by="",
            marker="",
            counted=row.text("AssignmentStatus") != "Rejected",
            simulated=False,
            anonymous=False,
            submitted_at=_time(row.text("SubmitTime")),
        )


def _numbers(row: Row, column: str) -> list[int]:
    return [n for n in range(_MOST_ANSWERS) if column.replace(_NUMBER, str(n)) in row.values]


def _is_constant(spec: str) -> bool:
    return bool(re.fullmatch(r'".*"', spec))


def _value(row: Row, spec: str, number: int) -> str:
    """A cell, or what a path leads to in a cell of JSON. An index past the end of a list gives nothing."""
    if _is_constant(spec):
        return spec[1:-1]
    column, *path = spec.replace(_NUMBER, str(number)).split("/")
    if not path:
        return row.raw(column)
    try:
        try:
            value = json.loads(row.raw(column), parse_int=str, parse_float=str)
        except ValueError:
            value = json.loads(html.unescape(row.raw(column)), parse_int=str, parse_float=str)
        for step in path:
            value = value[int(step)] if isinstance(value, list) else value[step]
    except IndexError:
        return ""
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise row.place.error(f"{column} is not JSON with a {'/'.join(path)}.") from error
    return Row(row.place, {spec: value}).raw(spec)


def _time(text: str) -> datetime | None:
    """Such as "Fri Jan 15 12:22:26 PST 2021"."""
    for zone, hours in _PACIFIC.items():
        with suppress(ValueError):
            return datetime.strptime(text, f"%a %b %d %H:%M:%S {zone} %Y").replace(
                tzinfo=timezone(timedelta(hours=hours))
            )
    return None
