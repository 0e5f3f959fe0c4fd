"""The crude notion of a word's content that the simulated crowd and marker share."""

import re

_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about after an and are as at be been before but by did do does for from had has have he her his how in "
        "into is it its long many much of on or over said say says she that the their there they this to was were "
        "what when where which while who whom why will with would",
    )
)


def is_content(word: str) -> bool:
    return word.casefold() not in _FUNCTION_WORDS and any(character.isalnum() for character in word)


def stem(word: str) -> str:
    word = re.sub("['’]s$", "", word.casefold())
    return word if any(character.isdigit() for character in word) else word.removesuffix("s")[:5]


def content_stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"\w+(?:[-'’.,]\w+)*", text) if is_content(word)}
