"""A beam search over sentences and their removable spans, for the best mean of ROUGE-1 and ROUGE-2 F1.

It reads the candidates from left to right and decides one piece at a time, so its work grows with the number of
spans and not with their combinations. A partial summary carries how much of each gold n-gram it still lacks, so a
piece's gain is found without looking at the pieces before it, and the score is exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from summarizers.rouge import Reference
from summarizers.rouge.overlaps import Overlaps
from summarizers.rouge.reference import f_measure

States = NDArray[np.int32]
# A state is a row: these columns, then what it lacks of each gold n-gram, then a 1 for each piece that it has.
_UNIGRAMS, _BIGRAMS, _LENGTH, _LAST, _SENTENCES, _LACKING = range(6)


@dataclass(frozen=True)
class Piece:
    text: str
    removable: bool


@dataclass(frozen=True)
class Found:
    score: float
    kept: dict[int, list[bool]]
    """For each chosen sentence, whether each of its pieces stays."""


def search(reference: Reference, sentences: Sequence[Sequence[Piece]], most: int, width: int, expected: float) -> Found:
    """The best summary of at most `most` sentences that a beam of `width` for each number of sentences finds.

    Partial summaries are ranked by what they add to a summary that ends with about the `expected` score. A beam
    that holds them all makes the search exhaustive.
    """
    overlaps = Overlaps(reference, [piece.text for sentence in sentences for piece in sentence])
    gold, first_piece = len(reference.tokens), _LACKING + len(overlaps.wanted)
    beam = np.zeros((1, first_piece + len(overlaps.lengths)), np.int32)
    beam[0, _LACKING:first_piece] = overlaps.wanted
    best_score, best, number = -1.0, beam[0], 0
    for sentence in sentences:
        taking = beam.copy()
        taking[:, _SENTENCES] += 1
        for piece in sentence:
            if not piece.removable:
                _append(taking, overlaps, number)
            elif overlaps.counts[number, 1:].any():  # A span that shares nothing with the gold summary can only hurt.
                taking = _prune(np.concatenate([_append(taking.copy(), overlaps, number), taking]), width, expected)
            number += 1
        lengths = taking[:, _LENGTH].astype(np.int64)
        unigrams, bigrams = taking[:, _UNIGRAMS].astype(np.int64), taking[:, _BIGRAMS].astype(np.int64)
        scores = (f_measure(unigrams, lengths, gold) + f_measure(bigrams, lengths - 1, gold - 1)) / 2
        if scores.max() > best_score:
            best_score, best = float(scores.max()), taking[scores.argmax()].copy()
        beam = _prune(np.concatenate([beam, taking[taking[:, _SENTENCES] < most]]), width, expected)

    has = iter(best[first_piece:].astype(bool).tolist())
    kept = {position: [next(has) for _ in sentence] for position, sentence in enumerate(sentences)}
    return Found(best_score, {position: pieces for position, pieces in kept.items() if any(pieces)})


def _append(states: States, overlaps: Overlaps, piece: int) -> States:
    """Add a piece to the end of each partial summary, in place."""
    states[:, _LACKING + len(overlaps.wanted) + piece] = 1
    if not overlaps.lengths[piece]:
        return states
    lacking = states[:, _LACKING : _LACKING + len(overlaps.wanted)]
    if first := overlaps.firsts[piece]:
        across = np.arange(len(states)), overlaps.bigram_column[states[:, _LAST], first]
        gained = lacking[across] > 0
        lacking[across] -= gained
        states[:, _BIGRAMS] += gained
    gains = np.minimum(lacking, overlaps.counts[piece])
    lacking -= gains
    states[:, _UNIGRAMS] += gains[:, : overlaps.first_bigram].sum(1)
    states[:, _BIGRAMS] += gains[:, overlaps.first_bigram :].sum(1)
    states[:, _LENGTH] += overlaps.lengths[piece]
    states[:, _LAST] = overlaps.lasts[piece]
    return states


def _prune(states: States, width: int, expected: float) -> States:
    """The best `width` states for each number of sentences.

    The mean F1 is close to hits / (length + gold length), so near a score s one more token costs as much as s hits.
    """
    if len(states) <= width:
        return states
    merit = states[:, _UNIGRAMS] + states[:, _BIGRAMS] - expected * states[:, _LENGTH]
    order = np.lexsort((-merit, states[:, _SENTENCES]))
    groups = states[order, _SENTENCES]
    return states[order[np.arange(len(order)) - np.searchsorted(groups, groups) < width]]
