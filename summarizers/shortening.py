"""Taking words out of a sentence so that what is left is cleanly punctuated."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby, pairwise

from summarizers import grammar
from summarizers.types import Summary
from summarizers.words import spaces_before, tokenize

_PAUSES = frozenset([",", ";", ":", "-", "--", "---", "–", "—", "/", "|", "•"])
_STOPS = frozenset(".!?…")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_QUOTES = dict.fromkeys(('"', "“", "”", "``", "''", "«", "»"), "double") | dict.fromkeys("'‘’`", "single")
_OPENING = frozenset(["“", "``", "«", "‘", "`", *_BRACKETS])
_DATELINE = re.compile(r"(?:[A-Z][\w.'-]*,? ){0,5}\((?:CNN\w*|cnn|AP|AFP|Reuters)\)")
_FEWEST_WORDS = 4
_PREFIXES = frozenset("$£€¥#@")
_ENDINGS = frozenset(["%", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m"])


class Sentence:
    """A sentence as words, which are kept or dropped whole, and the punctuation between them.

    A word is a range of tokens: "Ada's", "doesn't", "$5" and "3%" are one each.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self._spaces = [*spaces_before(text, self.tokens), " "]
        self._partners, self._openers = self._pair_marks()
        self.words: list[range] = []
        for index in range(len(self.tokens)):
            if self.words and self.words[-1].stop == index and self._continues_word(index):
                self.words[-1] = range(self.words[-1].start, index + 1)
            elif not self._is_punctuation(index):
                self.words.append(range(index, index + 1))

    @cached_property
    def spellings(self) -> list[str]:
        return ["".join(self._spaces[i] + self.tokens[i] for i in word).lstrip() for word in self.words]

    @cached_property
    def _body(self) -> int:
        """The first word after a dateline such as "Leeds, England (CNN)", or 0 if there is none."""
        if not (dateline := _DATELINE.match(self.text)):
            return 0
        tokens = len(tokenize(dateline[0]))
        return next((number for number, word in enumerate(self.words) if word.start >= tokens), 0)

    def spans(self, keep: Sequence[int]) -> list[range]:
        """The runs of words that these token labels drop, less those whose loss would garble the sentence."""
        spans, start, body = [], self._body, range(self._body, len(self.words))
        for kept, run in groupby(self._is_kept(self.words[number], keep) for number in body):
            span = range(start, start := start + len(list(run)))
            if not kept and len(span) < len(body) and self._can_go(span):
                spans.append(span)
        # Where a long sentence would be left with a word or two, its verb is in one of the spans.
        if len(body) - sum(map(len, spans)) < _FEWEST_WORDS < len(body) / 3:
            spans = []
        # A dateline goes whole or not at all.
        if self._body and not self._is_kept(self.words[self._body - 1], keep):
            joins = bool(spans) and spans[0].start == self._body
            spans[:joins] = [range(spans[0].stop if joins else self._body)]
        return spans

    def without(self, spans: Iterable[range], *, bare: bool = False) -> tuple[int, ...]:
        """Token labels for the sentence less these words, with no punctuation stranded where they stood.

        With `bare`, punctuation stays only between words that were neighbours, and no quotes or brackets do.
        """
        dropped = {number for span in spans for number in span}
        if not dropped and not bare:
            return (1,) * len(self.tokens)
        kept = [number for number in range(len(self.words)) if number not in dropped]
        words = {index for number in kept for index in self.words[number]}
        marks: set[int] = set()
        for left, right in pairwise([-1, *kept, len(self.words)]):
            if not bare or (left >= 0 and left + 1 == right < len(self.words)):
                marks.update(self._marks_between(left, right))
        for opener in () if bare else self._openers & self._partners.keys():
            closer = self._partners[opener]
            inside = sum(opener < index < closer for index in words)
            # Brackets that are left around everything set nothing aside.
            if inside and (inside < len(words) or self.tokens[opener] in _QUOTES):
                marks.update((opener, closer))
        return tuple(int(index in words or index in marks) for index in range(len(self.tokens)))

    def render(self, keep: Sequence[int]) -> str:
        """The kept tokens, with the source's own case and spacing."""
        if all(keep):
            return self.text
        kept = [index for index, label in enumerate(keep) if label]
        first = [self.tokens[index] for index in kept[:1]]
        return "".join(first + [self._space(left, right) + self.tokens[right] for left, right in pairwise(kept)])

    def _space(self, left: int, right: int) -> str:
        if left + 1 == right:
            return self._spaces[right]
        if left in self._openers:
            return self._spaces[left + 1]
        if self._is_punctuation(right) and right not in self._openers:
            return self._spaces[right]
        if self.tokens[left] in _PAUSES - {",", ";", ":"}:
            return self._spaces[left] and " "  # A dash is spaced on both sides or on neither.
        return " "

    def _marks_between(self, left: int, right: int) -> list[int]:
        """The pauses and stops to keep between two kept words. -1 and the number of words are the sentence's ends."""
        start = self.words[left].stop if left >= 0 else 0
        end = self.words[right].start if right < len(self.words) else len(self.tokens)
        marks = [index for index in range(start, end) if self._is_pause(index) or self._is_stop(index)]
        if left + 1 == right:
            return marks
        if left < 0:
            return []
        near = [index for index in marks if index < self.words[left + 1].start]
        far = [index for index in marks if index >= self.words[right - 1].stop]
        if right == len(self.words):
            stops = list(filter(self._is_stop, near)) or list(filter(self._is_stop, far))
            return [index for index in stops if self.tokens[index] != self.spellings[left][-1]]  # "Inc." has its own.
        if stops := list(filter(self._is_stop, near)) or list(filter(self._is_stop, far)):
            return stops
        before, after = self.spellings[left], self.spellings[right]
        if before.lower() in grammar.LEADING_ON:  # A comma after it can only have belonged to what went.
            return []
        if near and far:
            # Two marks set off what went, unless it was an item of a list: "Leeds, York, Hull and Bath".
            return far[:1] if not before[0].islower() and not after[0].islower() else []
        if len(marks) != 1 or self.tokens[marks[0]] == "/":
            return []
        # "Ada[, the miller] ran" must lose its comma, where "Then, [at noon] she ran" may keep it.
        return far or (near if grammar.may_follow_a_comma(after) else [])

    def _is_kept(self, word: range, keep: Sequence[int]) -> bool:
        stem = next((index for index in word if self.tokens[index][0].isalnum()), word.start)
        return bool(keep[stem])

    def _can_go(self, span: range) -> bool:
        """The tagger was trained on opening sentences, and elsewhere it sometimes marks a part that is needed."""
        words = [spelling.lower().replace("’", "'") for spelling in self.spellings]
        cut = grammar.Cut(
            words[self._body : span.start],
            words[span.start : span.stop],
            words[span.stop :],
            set_off_before=self._is_set_off(span.start),
            set_off_after=self._is_set_off(span.stop),
            ends_in_capital=self.spellings[span.stop - 1][0].isupper(),
            capital_follows="".join(self.spellings[span.stop : span.stop + 1])[:1].isupper(),
        )
        return cut.leaves_a_sentence()

    def _is_set_off(self, word: int) -> bool:
        """Whether punctuation, or an end of the sentence, stands before this word."""
        return word in (0, len(self.words)) or self.words[word - 1].stop < self.words[word].start

    def _is_pause(self, index: int) -> bool:
        return self.tokens[index] in _PAUSES or self.tokens[index].startswith("--")

    def _is_stop(self, index: int) -> bool:
        return self.tokens[index][0] in _STOPS

    def _is_punctuation(self, index: int) -> bool:
        token = self.tokens[index]
        paired = token in _QUOTES or token in _BRACKETS or token in _BRACKETS.values()
        return paired or self._is_pause(index) or self._is_stop(index)

    def _continues_word(self, index: int) -> bool:
        token, before = self.tokens[index], self.tokens[index - 1]
        if _QUOTES.get(token) == "single":  # "the players' union"
            return not self._spaces[index] and index not in self._partners and before[-1] in "sS"
        attached = not self._spaces[index] or before in _PREFIXES or token.lower().replace("’", "'") in _ENDINGS
        return attached and not self._is_punctuation(index)

    def _pair_marks(self) -> tuple[dict[int, int], set[int]]:
        """Each paired quote's or bracket's partner, and the marks that open something."""
        partners: dict[int, int] = {}
        openers: set[int] = set()
        waiting: dict[str, list[int]] = {}
        for index, token in enumerate(self.tokens):
            if not (kind := _QUOTES.get(token) or _BRACKETS.get(token) or (token in ")]}" and token)):
                continue
            stack = waiting.setdefault(kind, [])
            if token in _OPENING or (token in "\"'" and self._looks_opening(index, bool(stack))):
                stack.append(index)
                openers.add(index)
            elif stack and not self._is_possessive_inside_quotes(index):
                partners[index] = stack.pop()
                partners[partners[index]] = index
        return partners, openers

    def _looks_opening(self, index: int, inside: bool) -> bool:
        free_before = (
            index == 0 or bool(self._spaces[index]) or self.tokens[index - 1] in ("(", "[", "—", "--", '"', ":")
        )
        if self.tokens[index] == "'" and inside:
            return bool(self._spaces[index]) and not self._spaces[index + 1]
        return free_before and (not self._spaces[index + 1] or not inside) and index + 1 < len(self.tokens)

    def _is_possessive_inside_quotes(self, index: int) -> bool:
        """In `'the players' union won'`, a later mark closes the quotation."""
        if _QUOTES.get(self.tokens[index]) != "single" or self.tokens[index - 1][-1] not in "sS":
            return False
        later = (i for i in range(index + 1, len(self.tokens)) if _QUOTES.get(self.tokens[i]) == "single")
        return not self._spaces[next(later, -1)]


def shortened(
    sentences: Mapping[int, tuple[Sentence, tuple[int, ...]]], provenance: Mapping[str, str] | None = None
) -> Summary:
    """The summary made of the sentences at these positions of a document, each with its token labels."""
    chosen = [sentences[position] for position in sorted(sentences)]
    texts = tuple(sentence.render(keep) for sentence, keep in chosen)
    return Summary(texts, tuple(sorted(sentences)), tuple(keep for _, keep in chosen), provenance or {})
