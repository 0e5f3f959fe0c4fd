"""The tokens that word labels refer to, cut as in the sentence compression data."""

import re
from collections.abc import Iterable

_ABBREVIATIONS = (
    "mr|mrs|ms|dr|prof|st|mt|ft|jr|sr|gen|gov|sen|rep|rev|sgt|lt|col|capt|maj|cpl|det|supt|inc|corp|co|ltd|bros|vs"
    "|jan|feb|aug|sept|oct|nov|dec|calif|fla"
)
# Combining accents and joiners, which `\w` leaves out.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u200c\u200d]"
_ENDING = rf"(?:n['’]t|['’](?:s|re|ve|ll|d|m))(?!{_LETTER})"
_TOKEN = re.compile(
    rf"""
      [a-z]+(?=[ ,])                                                          # the usual case, first for speed
    | (?:(?:[a-z]\.){{2,}} | (?:{_ABBREVIATIONS}|(?-i:[A-Z]))\.) (?!-?\w|\W*$)  # "U.S.", unless it ends the sentence
    | (?<=\w){_ENDING}
    | (?:(?!(?<=\w){_ENDING}){_LETTER} | (?<=\w)(?:\.?- | [&@.] | (?!{_ENDING})['’])(?=\w) | (?<=\d)[,:/](?=\d))+
    | \.{{2,}} | -{{2,}} | `` | '' | \S
    """,
    re.IGNORECASE | re.VERBOSE,
)


def tokenize(sentence: str) -> list[str]:
    """Every character but white space is in exactly one token. "seven-year" and "1,500" are one; "Ada's" is two."""
    return _TOKEN.findall(sentence)


def spaces_before(sentence: str, tokens: Iterable[str]) -> list[str]:
    """The white space that stands before each of the sentence's tokens."""
    spaces, end = [], 0
    for token in tokens:
        start = sentence.index(token, end)
        spaces.append(sentence[end:start])
        end = start + len(token)
    return spaces
