"""Noticing summaries that were loaded for the wrong documents, as when a file's lines are off by one."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from qaeval.formats.kinds.records import SummaryRecord
from qaeval.phrases import count, quoted

_WORD = re.compile(r"\w+")
_MOST_SEARCHED = 500
_FEWEST_WORDS = 4
# Another article must hold this much of the summary, and this many times what its own holds.
_LEAST_SHARE = 0.5
_LEAST_RATIO = 2


def warning(records: Sequence[SummaryRecord], articles: Mapping[str, Sequence[str]]) -> str:
    found, complete = strays(records, articles)
    if not found:
        return ""
    record, other = found[0]
    number = count(len(found), "summary matches", "summaries match")
    return (
        f"{'' if complete else 'At least '}{number} another document far better than the one given. In {record.place}, "
        f"{record.system}'s summary for {quoted(record.document)} fits {quoted(other)}. Check the file's order and ids."
    )


def strays(
    records: Sequence[SummaryRecord], articles: Mapping[str, Sequence[str]]
) -> tuple[list[tuple[SummaryRecord, str]], bool]:
    """Each stray with the id of the article that it fits, and whether every suspect was looked into.

    A summary fits an article by the share of its words that the article has, with rare words weighing more.
    """
    texts = {key: " ".join(sentences).lower() for key, sentences in articles.items()}
    if len(records) > _MOST_SEARCHED:
        records = [record for record in records if _is_suspect(record, texts[record.document])]
    searched = [(record, set(_WORD.findall(" ".join(record.sentences).lower()))) for record in records[:_MOST_SEARCHED]]
    holders = _holders({word for _, words in searched for word in words}, list(texts.values())) if searched else {}
    keys, found = list(texts), []
    positions = {key: position for position, key in enumerate(keys)}
    for record, words in searched:
        if len(words) < _FEWEST_WORDS:
            continue
        shares, total = np.zeros(len(keys)), 0.0
        for word in words:
            weight = math.log((len(keys) + 1) / (len(holders.get(word, ())) or 1))
            total += weight
            if word in holders:
                shares[holders[word]] += weight
        best = int(shares.argmax())
        if shares[best] >= max(_LEAST_SHARE * total, _LEAST_RATIO * shares[positions[record.document]]):
            found.append((record, keys[best]))
    return found, len(records) <= _MOST_SEARCHED


def _is_suspect(record: SummaryRecord, article: str) -> bool:
    """A quick look at a few long words, which spares a large file the search."""
    words = list(islice((w for w in " ".join(record.sentences).lower().split() if len(w) > 4 and w.isalpha()), 10))
    return 2 * sum(word in article for word in words) < len(words)


def _holders(words: set[str], texts: Sequence[str]) -> dict[str, np.ndarray]:
    positions = defaultdict(list)
    for position, text in enumerate(texts):
        for word in words.intersection(_WORD.findall(text)):
            positions[word].append(position)
    return {word: np.array(found) for word, found in positions.items()}
