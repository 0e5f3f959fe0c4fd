"""The bag-of-words oracle: the extractive oracle's sentences, less the words that the gold summary lacks."""

import re

from oracles import extractive
from summarizers import Document, Settings, Summary
from summarizers.shortening import Sentence, shortened

# "Ada's" is matched as "Ada", and "£5" as "5".
_AFFIXES = re.compile(r"^\W+|(?:'s|\W+)$")


def summarize(document: Document, settings: Settings) -> Summary:
    vocabulary = {word for highlight in document.highlights for word in _words(Sentence(highlight))}
    chosen = {}
    for position in extractive.best_extracts(document, settings)[0].selected:
        sentence = Sentence(document.sentences[position])
        lacking = [range(number, number + 1) for number, word in enumerate(_words(sentence)) if word not in vocabulary]
        if len(lacking) < len(sentence.words):
            chosen[position] = (sentence, sentence.without(lacking, bare=True))
    return shortened(chosen)


def _words(sentence: Sentence) -> list[str]:
    return [_AFFIXES.sub("", word.casefold().replace("’", "'")) or word for word in sentence.spellings]
