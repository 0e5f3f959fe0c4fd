"""How wide LaTeX sets a text, and where its lines may break. Widths are in ems."""

import re
from collections.abc import Callable, Iterator

Measure = Callable[[str], float]

# Computer Modern's, rounded up to allow for kerning. It is wider than the Times that most journals use.
_WIDTHS = {
    character: ems
    for characters, ems in {
        "il.,:;!'[]|": 0.28,
        " -fj": 0.34,
        "rst()I": 0.4,
        "cez": 0.45,
        '0123456789ag*/"$\\{}_^~`–': 0.5,
        "koqvxyJ": 0.53,
        "dhnuS": 0.56,
        "bp": 0.59,
        "?BEFLPZ": 0.71,
        "wACDGHKNOQRTUVXY&+<=>@−": 0.79,
        "m#%": 0.84,
    }.items()
    for character in characters
}
_WIDEST = 1.05
_RUN = 5
"""A word with no better place to break may break after so many characters."""


def roman(text: str) -> float:
    return sum(_WIDTHS.get(character, _WIDEST) for character in text)


def typewriter(text: str) -> float:
    """In the ems of a table, whose type is one size larger."""
    return 0.53 * len(text)


def pieces(text: str, room: float, measure: Measure = roman) -> Iterator[str]:
    """The text, cut wherever a line may end. A word is cut only if it is too wide, at punctuation if possible."""
    for word in re.findall(r"\S+ ?", text):
        if measure(word.rstrip()) <= room:
            yield word
            continue
        for part in re.split(r"(?<=[-/:_|@+,])(?=\S)", word):
            yield from [part] if measure(part.rstrip()) <= room else re.findall(rf"\S{{1,{_RUN}}} ?", part)


def lines(text: str, room: float, measure: Measure = roman) -> list[str]:
    """TeX needs no more lines than these."""
    if measure(text) <= room:
        return [text]
    found = [""]
    for piece in pieces(text, room, measure):
        if found[-1] and measure(found[-1] + piece.rstrip()) > room:
            found.append("")
        found[-1] += piece
    return found
