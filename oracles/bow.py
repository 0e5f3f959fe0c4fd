"""The bag-of-words oracle: the extractive oracle's sentences, less the words that the gold summary lacks."""

import re

from oracles import extractive
from summarizers import Document, Settings, Summary

# "seven-year", "3.5" and "1,500" are one word each. A possessive ending is matched apart from its noun.
_WORD = re.compile(r"(?P<word>\w+(?:(?:-|['’](?!s\b)|(?<=\d)[.,:/](?=\d)|(?<=\b\w)\.(?=\w\b))\w+)*)(?:['’]s\b)?")


def summarize(document: Document, settings: Settings) -> Summary:
    vocabulary = {_spelling(match) for highlight in document.highlights for match in _WORD.finditer(highlight)}
    kept = {
        position: shortened
        for position in extractive.summarize(document, settings).selected or ()
        if (shortened := _keep_words(document.sentences[position], vocabulary))
    }
    return Summary(tuple(kept.values()), tuple(kept))


def _spelling(match: re.Match[str]) -> str:
    return match["word"].casefold().replace("’", "'")


def _keep_words(sentence: str, vocabulary: set[str]) -> str:
    """Punctuation stays only between two kept neighbours, so none is left stranded by a dropped word."""
    text, previous_end = "", None
    for match in _WORD.finditer(sentence):
        if _spelling(match) not in vocabulary:
            previous_end = None
            continue
        before = sentence[previous_end or 0 : match.start()]
        if previous_end is None:
            before = " " + (before[-1] if before.endswith(("$", "£", "€")) else "")
        unit = "%" if sentence.startswith("%", match.end()) else ""
        text += re.sub(r"""["“”‘()\[\]]|(?<=\s)['’]""", "", before) + match[0] + unit
        previous_end = match.end() + len(unit)
    return text.strip()
