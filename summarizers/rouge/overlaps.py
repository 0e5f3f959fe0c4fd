"""What each piece of a text shares with a gold summary, counted once and then combined for any set of pieces."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from summarizers.rouge.reference import OTHER, Reference, f_measure

Integers = NDArray[np.int64]


class Overlaps:
    """Row i of each array is about piece i. One more row, at -1, is an empty piece for padding.

    A column of `counts` is one of the gold summary's unigrams or, from `first_bigram` on, bigrams. Column 0 takes
    whatever the gold summary lacks, and is wanted 0 times.
    """

    def __init__(self, reference: Reference, pieces: Sequence[str]) -> None:
        self.reference = reference
        self.first_bigram = len(reference.places)
        unigrams = [reference.unigrams[token] for token in range(self.first_bigram)]
        self.wanted = np.array([*unigrams, *reference.bigrams.values()], np.int32)
        self.bigram_column = np.zeros((self.first_bigram, self.first_bigram), np.int32)
        for column, bigram in enumerate(reference.bigrams, self.first_bigram):
            self.bigram_column[bigram] = column

        self._lines = [[reference.encode(line) for line in piece.split("\n")] for piece in (*pieces, "")]
        encoded = [lines[0] if len(lines) == 1 else list(chain.from_iterable(lines)) for lines in self._lines]
        self.lengths = np.array(list(map(len, encoded)))
        self.firsts = np.array([tokens[0] if tokens else OTHER for tokens in encoded])
        self.lasts = np.array([tokens[-1] if tokens else OTHER for tokens in encoded])

        tokens = np.fromiter(chain.from_iterable(encoded), np.int64)
        starts = np.repeat(np.arange(len(encoded)) * len(self.wanted), self.lengths)
        bigrams = self.bigram_column[tokens[:-1], tokens[1:]] * (starts[:-1] == starts[1:])
        cells = np.bincount(
            np.concatenate([starts + tokens, starts[1:] + bigrams]), minlength=len(encoded) * len(self.wanted)
        )
        self.counts = cells.astype(np.int32).reshape(len(encoded), -1)

    def scores(self, sets: Integers) -> NDArray[np.float64]:
        """ROUGE-1, -2 and -Lsum of each row of `sets`, with its pieces as the lines of one text.

        A row lists pieces in reading order, and is padded at the end with -1. A piece without tokens may stand only
        at either end, since the bigram across it would be missed.
        """
        counts, common = self.counts[sets[:, 0]], self._common[sets[:, 0]]
        for before, pieces in zip(sets.T, sets.T[1:], strict=False):
            counts += self.counts[pieces]
            counts[np.arange(len(sets)), self.bigram_column[self.lasts[before], self.firsts[pieces]]] += 1
            common |= self._common[pieces]
        hits = np.minimum(counts, self.wanted)
        unigrams, bigrams = hits[:, : self.first_bigram], hits[:, self.first_bigram :]
        # rougeLsum counts a gold token that is in any line's subsequence, but no more often than the text has it.
        first_places = np.cumsum(self.wanted[: self.first_bigram - 1])
        in_order = np.minimum(np.add.reduceat(common, first_places, axis=1, dtype=np.int32), unigrams[:, 1:])
        lengths, gold = self.lengths[sets].sum(1), len(self.reference.tokens)
        return np.column_stack(
            [
                f_measure(unigrams.sum(1), lengths, gold),
                f_measure(bigrams.sum(1), lengths - 1, gold - 1),
                f_measure(in_order.sum(1), lengths, gold),
            ]
        )

    @cached_property
    def _common(self) -> NDArray[np.uint8]:
        """For each piece, 1 at the gold tokens that its subsequences cover. Equal tokens lie side by side."""
        reference, found = self.reference, []
        size = reference.bits // 8 + 1
        for lines in self._lines:
            common = 0
            for line in lines:
                common |= reference.common_places(line)
            found.append(common)
        packed = b"".join(bits.to_bytes(size, "little") for bits in (*found, *reference.places))
        bits = np.unpackbits(np.frombuffer(packed, np.uint8).reshape(-1, size), axis=1, bitorder="little")
        return np.ascontiguousarray(bits[: len(found), bits[len(found) :].nonzero()[1]])
