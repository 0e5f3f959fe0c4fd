"""Checks, from function words alone, that a sentence still stands when a span is taken out of it."""

from collections.abc import Sequence
from dataclasses import dataclass


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DETERMINERS = _words("a an the his its their our my your every another")
_PREPOSITIONS = _words("of in on at to for with by from into about between against during than")
_CONJUNCTIONS = _words("and but or so yet that because if when while although though as whether")
_AUXILIARIES = _words("is are was were has have had will would can could may might must should does did")
_RELATIVES = _words("who whom whose which where")
_SUBJECTS = _words("i he she we they")
_NEGATIONS = _words("no not never neither nor")
_OBJECTS = _words("them him her it us me this these those")
_SUBORDINATORS = _words("when if while whilst after before although though because as since now during")
_REPORTING = _words("that said says say reports reported added")
_OF_TIME = _words("next last same following morning day night week weekend month season year time")
LEADING_ON = _DETERMINERS | _PREPOSITIONS | _CONJUNCTIONS | _AUXILIARIES | _RELATIVES
"""Words that a clause can't end with."""


def may_follow_a_comma(word: str) -> bool:
    opens_a_phrase = (LEADING_ON - _AUXILIARIES) | _SUBJECTS | {"it", "you"}
    return not word[0].islower() or word in opens_a_phrase or word.endswith("ing")


@dataclass(frozen=True)
class Cut:
    """A sentence's lower-case words, in three parts."""

    before: Sequence[str]
    gone: Sequence[str]
    after: Sequence[str]
    set_off_before: bool
    set_off_after: bool
    name_follows: bool

    def leaves_a_sentence(self) -> bool:
        """It errs toward keeping, since a longer sentence does less harm than a broken one."""
        gone = self.gone
        negates = any(word in _NEGATIONS or word.endswith("n't") for word in gone)
        if gone[-1] in _NEGATIONS or (negates and len(gone) <= (5 if self.after else 2)) or gone[0] in ("if", "unless"):
            return False
        if not self.before:
            return self._leaves_a_start()
        takes_an_object = gone[0] in _DETERMINERS | _OBJECTS and not _OF_TIME.intersection(gone[1:2])
        if (takes_an_object or gone[0] == "of") and not self.set_off_before:
            return False
        if not self.after:
            return not _needs_more(self.before[-1]) and self.before[-1] not in LEADING_ON | _SUBJECTS
        return self._leaves_a_join()

    def _leaves_a_start(self) -> bool:
        first, last = self.gone[0], self.gone[-1]
        if self.after[0] in _AUXILIARIES | _RELATIVES | {"to", "of", "said", "says"}:
            return False
        if self.set_off_after or (len(self.gone) == 1 and first in ("and", "but", "so", "yet")):
            return True
        if last in _REPORTING:
            return first not in _SUBORDINATORS
        # What is left to allow is a title before a name: "[Former mayor] Ada Marsh".
        return (
            self.name_follows and not LEADING_ON.intersection(self.gone[1:]) and first not in _SUBJECTS | _SUBORDINATORS
        )

    def _leaves_a_join(self) -> bool:
        last, following = self.before[-1], self.after[0]
        if (
            not self.set_off_after
            and len(self.gone) > 1
            and (_needs_more(self.gone[-1]) or self.gone[-1] in _PREPOSITIONS)
        ):
            return False
        if not self.set_off_before and self._runs_into_the_next_clause():
            return False
        if last in ("a", "an") and (last == "an") != (following[0] in "aeiou"):
            return False
        if _needs_more(last):
            return following not in LEADING_ON | _SUBJECTS
        return last not in _PREPOSITIONS or following not in (LEADING_ON - _DETERMINERS) | _SUBJECTS

    def _runs_into_the_next_clause(self) -> bool:
        gone = self.gone
        if gone[-1] in _REPORTING - {"that"} or (self.before[-1] in _AUXILIARIES and len(gone) > 3):
            return True
        return len(gone) > 1 and (bool(_SUBJECTS.intersection(gone)) or gone[-1] in _CONJUNCTIONS | {"such"})


def _needs_more(word: str) -> bool:
    return word in _DETERMINERS or word.endswith("'s")
