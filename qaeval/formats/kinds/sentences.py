"""Files of tokenised sentences, for the compression tagger."""

import json
from collections.abc import Iterator
from contextlib import suppress

from qaeval.formats.files.reading import Source, read_rows
from qaeval.formats.rows import Columns, Row
from summarizers.tagger.pairs import Pair


def read_tokens(source: Source) -> Iterator[list[str]]:
    return map(_tokens, read_rows(source, Columns(("tokens",))))


def read_pairs(source: Source) -> list[Pair]:
    pairs = []
    for row in read_rows(source, Columns(("tokens", "keep"))):
        if not (tokens := _tokens(row)):
            raise row.place.error('"tokens" is empty.')
        keep = [str(label).lower().removesuffix(".0") for label in _list(row, "keep")]
        if not {"0", "1", "false", "true"}.issuperset(keep):
            raise row.place.error('"keep" may hold only 1 and 0.')
        if len(keep) != len(tokens):
            raise row.place.error(f'"keep" has {len(keep)} labels for {len(tokens)} tokens.')
        pairs.append(Pair(tuple(tokens), tuple(int(label in ("1", "true")) for label in keep)))
    return pairs


def _tokens(row: Row) -> list[str]:
    tokens = _list(row, "tokens")
    if not all(isinstance(token, str) for token in tokens):
        raise row.place.error('"tokens" must be a list of texts.')
    return list(map(str, tokens))


def _list(row: Row, column: str) -> list[object]:
    """Nothing is dropped or stripped, since labels go by position."""
    value = row.values.get(column)
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value, parse_int=str, parse_float=str)
    if not isinstance(value, list):
        example = '["Ada", "won", "."]' if column == "tokens" else "[1, 0, 1]"
        raise row.place.error(f'"{column}" must be a list, such as {example}.')
    return value
