"""rouge-score's tokens, with each word stemmed at most once."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

_KEPT = bytes(byte if chr(byte) in "abcdefghijklmnopqrstuvwxyz0123456789" else ord(" ") for byte in range(256))
# All that Porter's rules may write where a word's own ending stood: dying -> die, ability -> abl, happy -> happi.
_REWRITTEN = re.compile("(?<=.)(?:ie|le|[eily])$")


def words(text: str) -> list[str]:
    """Runs of a-z and digits. Every other character, accented letters too, separates words."""
    return text.lower().encode("ascii", "replace").translate(_KEPT).decode().split()


def tokens(text: str) -> list[str]:
    """The stemmed tokens that ROUGE compares."""
    return list(map(stem, words(text)))


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    return _stemmer()(word) if len(word) > 3 else word


def opening(stemmed: str) -> str:
    """What every word with this stem begins with. A word that doesn't begin so needn't be stemmed to be ruled out."""
    return _REWRITTEN.sub("", stemmed)


@cache
def _stemmer() -> Callable[[str], str]:
    """The one that rouge-score uses. NLTK is slow to import, so that waits until a word is stemmed."""
    from nltk.stem.porter import PorterStemmer  # type: ignore[import-untyped]

    stemmer: Callable[[str], str] = PorterStemmer().stem
    return stemmer
