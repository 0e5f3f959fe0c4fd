"""Making text from different systems look alike: PTB tokens back into text, and one style of case and spacing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

_PTB_BRACKETS = {"lrb": "(", "rrb": ")", "lsb": "[", "rsb": "]", "lcb": "{", "rcb": "}"}
_PTB_BRACKET = re.compile(r"-([lr][rsc]b)-", re.IGNORECASE)
_APART = r" (?=(?:n['’]t|['’](?:s|re|ve|ll|d|m))(?![\w'’-]))"
# Each branch starts with a literal and looks behind from there, which lets the search skip along.
_SIGNS_OF_TOKENS = re.compile(
    rf"-(?i:[lr][rsc]b)-|``| (?=[,;:.?!'’nN])(?:(?<=\w )(?i:{_APART.lstrip()})|(?<=\w\. )\.$|(?<=\S )[,;:](?: |$)"
    r"|(?<=[^.\s] )[.?!](?: ['\"’”]+)?$)"
)
_JOINS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"`` ?", '"'),
        (r" ?''", '"'),
        (r"(?<![\w`])` ?", "'"),
        (r"\\([/*])", r"\1"),
        (_APART, ""),
        (r"\b(gon|wan) (na)\b|\b(got) (ta)\b", lambda match: match[0].replace(" ", "")),
        (r"(?<=[^\s.]) (?=\.(?![\w.]| \.))|(?<=\w\.) \.$| (?=[,;:?!%)\]}](?![\w]))", ""),
        (r"(?<=[(\[{]) |(?<=[$£€#]) (?=\d)", ""),
    ]
]
_PLAIN_MARKS = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "…": "..."})
_DASH = re.compile(r"\s*(?:—|-{2,})\s*|\s+[–-]\s+")
_OPENS = re.compile(r"""["“‘)]$| '$""")
# "In Leeds" starts with an ordinary word, where "Ada Marsh" starts with a name.
_BEFORE_NAMES = frozenset(
    "a an the in on at but and as if when while after before since for from with by last this now even".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W_]+")


def looks_tokenised(sentence: str) -> bool:
    return bool(_SIGNS_OF_TOKENS.search(sentence))


def detokenize(sentences: Sequence[str]) -> list[str]:
    """Penn Treebank tokens as ordinary text. A summary that shows no sign of them comes back as it is."""
    return list(map(_join, sentences)) if any(map(looks_tokenised, sentences)) else list(sentences)


def _join(sentence: str) -> str:
    text = _PTB_BRACKET.sub(lambda match: _PTB_BRACKETS[match[1].lower()], " ".join(sentence.split()))
    for pattern, replacement in _JOINS:
        text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    return _attach_quotes(_attach_quotes(text, '"'), "'")


def _attach_quotes(text: str, mark: str) -> str:
    """Join each quotation mark that stands between spaces to the side where its quotation is."""
    marks = list(re.finditer(rf"(?<!\w){mark}|{mark}(?!\w)", text))
    inside, gone = False, set()
    for number, match in enumerate(marks):
        at = match.start()
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        free_before, free_after = before in ("", " ", "("), not after.isalnum() and after not in ("$", "£", "(")
        # The last single mark, after an s, makes a plural possessive: "the players ' union".
        possessive = mark == "'" and number == len(marks) - 1 and text[:at].rstrip().endswith(("s", "S"))
        opens = free_before and (not free_after or (not inside and not possessive and after == " "))
        if opens and after == " ":
            gone.add(at + 1)
        elif not opens and before == " ":
            gone.add(at - 1)
        inside = opens
    return "".join(character for at, character in enumerate(text) if at not in gone)


class Casing:
    """How an article writes each of its words."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._pairs: dict[tuple[str, str], tuple[str, str]] = {}
        inner: dict[str, Counter[str]] = defaultdict(Counter)
        self._usual: dict[str, str] = {}
        self.has_capitals = False
        for sentence in sentences:
            self.has_capitals |= sentence != sentence.lower()
            matches = list(_WORD.finditer(sentence))
            words = [match[0] for match in matches]
            # A capital at the start of a sentence or a quotation says nothing about the word.
            telling = [
                "" if not n or _OPENS.search(sentence[: m.start()][-2:]) else m[0] for n, m in enumerate(matches)
            ]
            for word, told, following in zip(words, telling, [*telling[1:], ""], strict=False):
                if told:
                    inner[word.lower()][word] += 1
                elif not word.istitle() or (following.istitle() and word.lower() not in _BEFORE_NAMES):
                    self._usual.setdefault(word.lower(), word)
            for keys, pair in zip(pairwise(map(str.lower, words)), pairwise(telling), strict=True):
                self._pairs.setdefault(keys, pair)
        self._usual |= {word: counts.most_common(1)[0][0] for word, counts in inner.items()}

    def restore(self, sentence: str) -> str:
        """Give each lower-case word the article's case: as beside the same neighbour, or else as it usually has."""
        words = ["", *(word.lower() for word in _WORD.findall(sentence)), ""]
        neighbours = zip(words, words[1:], words[2:], strict=False)

        def cased(match: re.Match[str]) -> str:
            before, word, after = next(neighbours)
            if match[0] != word:
                return match[0]
            beside = [self._pairs.get((before, word), ("", ""))[1], self._pairs.get((word, after), ("", ""))[0]]
            usual = self._usual.get(word, "I" if word == "i" else word)
            return usual if usual in beside or not any(beside) else next(filter(None, beside))

        return _WORD.sub(cased, sentence)


_casing = lru_cache(maxsize=1)(Casing)
"""An article's summaries are styled one after another."""


def uniform(sentences: Sequence[str], article: Sequence[str], *, lower: bool = False) -> list[str]:
    """One style for every system: plain quotes and dashes, single spaces, and a full stop at each sentence's end.

    Case is restored from the article. With `lower`, or if the article has no capitals to go by, all is lower case.
    """
    casing, styled = _casing(tuple(article)), []
    for sentence in sentences:
        text = _DASH.sub(" - ", _join(sentence.translate(_PLAIN_MARKS)))
        text = re.sub(r"[,;:]+\.$", ".", re.sub(r"\)(?=\w)", ") ", text)).strip(" ,;:-") or text
        if not re.search(r"""[.?!]["')\]]*$""", text):
            text += "."
        if lower or not casing.has_capitals:
            styled.append(text.lower())
        else:
            styled.append(capitalised(casing.restore(text)))
    return styled


def capitalised(sentence: str) -> str:
    """With a capital first letter, unless the first word has its own pattern, as "iPhone" does."""
    first = _WORD.search(sentence)
    if not first or not first[0].islower():
        return sentence
    return sentence[: first.start()] + first[0][0].upper() + sentence[first.start() + 1 :]
