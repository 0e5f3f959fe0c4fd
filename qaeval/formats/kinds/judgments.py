"""Files of people's scores for summaries: a row for each document, with its summaries inside."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from qaeval.errors import FileError
from qaeval.formats.files.reading import Source, read_rows
from qaeval.formats.rows import Columns, Place, Row
from qaeval.phrases import listing, quoted
from summarizers.text import split_sentences
from summarizers.typography import detokenize

_COLUMNS = Columns(
    ("doc_id", "summaries"),
    ("article", "articles", "references", "highlights"),
    {"doc_id": ("id", "document_id"), "references": ("reference",)},
)
_SUMMARIES = '"summaries" must be a list of objects with "system", "text" and "human".'


@dataclass(frozen=True)
class JudgedSummary:
    system: str
    sentences: list[str]
    human: float | None


@dataclass(frozen=True)
class JudgedDocument:
    place: Place
    id: str
    articles: list[list[str]]
    references: list[list[str]]
    summaries: list[JudgedSummary]


def read_judgments(source: Source, human: str) -> list[JudgedDocument]:
    """`human` names the score to take from each summary's. A summary may lack it, but not all of them."""
    documents: dict[str, JudgedDocument] = {}
    names: dict[str, None] = {}
    for row in read_rows(source, _COLUMNS):
        if (key := row.text("doc_id", required=True)) in documents:
            raise row.place.error(f"an earlier row has the id {quoted(key)}.")
        if not (articles := _texts(row, "articles") or list(filter(None, [row.items("article", _split)]))):
            raise row.place.error('"article" is missing or empty.')
        references = _texts(row, "references") or list(filter(None, [row.items("highlights", _split)]))
        summaries: dict[str, JudgedSummary] = {}
        for entry, scores in _entries(row):
            if (system := entry.text("system", required=True)) in summaries:
                raise row.place.error(f"{quoted(system)} has two summaries of this document.")
            names |= dict.fromkeys(scores)
            summaries[system] = JudgedSummary(system, entry.items("text", _split), _score(entry, scores, human))
        documents[key] = JudgedDocument(row.place, key, articles, references, list(summaries.values()))
    if all(summary.human is None for document in documents.values() for summary in document.summaries):
        others = listing((name for name in names if name != human), most=12) or "none"
        raise FileError(source.name, f"no summary has a human score called {quoted(human)}. The others: {others}.")
    return list(documents.values())


def _split(text: str) -> list[str]:
    """Tokens become text first, so that all systems' sentences end at the same marks."""
    return split_sentences("\n".join(detokenize(text.splitlines())))


def _nested(row: Row, column: str) -> object:
    """A table's cell holds a list as JSON."""
    value = row.values.get(column)
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _texts(row: Row, column: str) -> list[list[str]]:
    value = _nested(row, column)
    texts = value if isinstance(value, list) else [value]
    return list(filter(None, (Row(row.place, {column: text}).items(column, _split) for text in texts)))


def _entries(row: Row) -> list[tuple[Row, Mapping[str, object]]]:
    """Each summary, with its human scores."""
    if not isinstance(summaries := _nested(row, "summaries"), list):
        raise row.place.error(_SUMMARIES)
    for summary in summaries:
        if not (isinstance(summary, dict) and "text" in summary and isinstance(summary.get("human") or {}, dict)):
            raise row.place.error(f'{_SUMMARIES} "human" maps names to scores.')
    return [(Row(row.place, summary), summary.get("human") or {}) for summary in summaries]


def _score(entry: Row, scores: Mapping[str, object], name: str) -> float | None:
    if (text := "" if scores.get(name) is None else str(scores[name]).strip()).lower() in ("", "nan"):
        return None
    with suppress(ValueError):
        if math.isfinite(score := float(text)):
            return score
    raise entry.place.error(f"the {name} of {quoted(entry.text('system'))} is {quoted(text)}; it must be a number.")
