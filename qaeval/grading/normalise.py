"""The form in which answers are compared. It drops only what cannot change an answer's meaning."""

import re
import unicodedata

_DASHES = re.compile("[\u2010-\u2015\u2212]")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)")
_SPACED_RANGE = re.compile(r"(?<=\d)\s*-\s*(?=\d)")
_ABBREVIATION = re.compile(r"\b(?:[^\W\d]\.)+[^\W\d]\b")
# Punctuation that carries meaning: 3.5, 4-1, 1/2, -5, .5, 10%, C#, R&D, B-.
_MEANINGFUL = re.compile(r"(?<=\d)[^\w\s](?=\d)|(?<!\w)-(?=[.$£€]?\d)|(?<![\w.])\.(?=\d)|(?<=\b\w)-(?!\S)|[%‰#&@]")
_ARTICLE = re.compile(r"^(?:the|an?) (?=\S\S|\d)")


def normalise(answer: str) -> str:
    """Ignore case, spacing, most punctuation, thousands separators and a leading article."""
    typed = " ".join(unicodedata.normalize("NFC", answer.casefold()).split())
    text = _SPACED_RANGE.sub("-", _DASHES.sub("-", typed))
    text = _THOUSANDS.sub(lambda match: match[0].replace(",", ""), text)
    text = _ABBREVIATION.sub(lambda match: match[0].replace(".", ""), text)
    meaningful = {match.start() for match in _MEANINGFUL.finditer(text)}
    text = "".join(
        character if position in meaningful else _without_punctuation(character)
        for position, character in enumerate(text)
    )
    # An answer of punctuation alone, such as "?", is not a blank: a person decides.
    return _ARTICLE.sub("", " ".join(text.split())) or typed


def _without_punctuation(character: str) -> str:
    if character in "'’":
        return ""
    return " " if unicodedata.category(character).startswith("P") else character
