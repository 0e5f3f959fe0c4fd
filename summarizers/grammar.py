"""Checks, from function words alone, that a sentence still stands when a span is taken out of it."""

from collections.abc import Sequence
from dataclasses import dataclass


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DETERMINERS = _words("a an the his its their our my your every another")
_PREPOSITIONS = _words("of in on at to for with by from into about between against during than under over")
_COORDINATORS = _words("and but or so yet")
_SUBORDINATORS = _words("when if while whilst after before although though because as since now whether unless until")
_AUXILIARIES = _words("is are was were has have had will would can could may might must should does did")
_RELATIVES = _words("who whom whose which where")
_SUBJECTS = _words("i he she we they")
_OBJECTS = _words("them him her it us me this these those")
_NEGATIONS = _words("no not never neither nor")
_REPORTING = _words("said says say reports reported added")
_SHOWING = _words("is found show shows indicate indicates suggest suggests")
_DAYS = _words("monday tuesday wednesday thursday friday saturday sunday today last this early late earlier")
_OF_TIME = _words("next last same following morning day night week weekend month season year time")
_WANT_MORE = _words("come comes came put puts mid minutes hours days weeks months years just only even shortly")
_OPENERS = _PREPOSITIONS | _SUBORDINATORS | _words("according despite however meanwhile last earlier instead like")
_TITLES = _words("president minister secretary senator governor mayor general dr. sen. gov. rep. judge officer")
_LONGEST_INSIDE = 6
"""Words, for a span with no punctuation at either end."""
LEADING_ON = (
    _DETERMINERS | _PREPOSITIONS | _COORDINATORS | _AUXILIARIES | _RELATIVES | {"that"} | (_SUBORDINATORS - {"now"})
)
"""Words that a clause can't end with."""


def may_follow_a_comma(word: str) -> bool:
    opens_a_phrase = (LEADING_ON - _AUXILIARIES) | _SUBJECTS | {"it", "you"}
    return not word[0].islower() or word in opens_a_phrase or word.endswith("ing")


@dataclass(frozen=True)
class Cut:
    """A sentence's lower-case words in three parts, and what else shows at the two cuts."""

    before: Sequence[str]
    gone: Sequence[str]
    after: Sequence[str]
    set_off_before: bool
    set_off_after: bool
    ends_in_capital: bool
    capital_follows: bool

    def leaves_a_sentence(self) -> bool:
        """It errs toward keeping, since a longer sentence does less harm than a broken one."""
        if self._changes_the_claim():
            return False
        if not self.before:
            return self._leaves_a_start()
        if self._is_needed_by_what_precedes():
            return False
        return self._leaves_a_join() if self.after else self._leaves_an_end()

    def _changes_the_claim(self) -> bool:
        gone = self.gone
        negates = any(word in _NEGATIONS or word.endswith("n't") for word in gone)
        return (
            gone[-1] in _NEGATIONS or (negates and len(gone) <= (5 if self.after else 2)) or gone[0] in ("if", "unless")
        )

    def _is_needed_by_what_precedes(self) -> bool:
        first = self.gone[0]
        is_object = first in _DETERMINERS | _OBJECTS and not _OF_TIME.intersection(self.gone[1:2])
        is_second_half = first == "and" and bool({"between", "both"}.intersection(self.before[-7:]))
        return is_second_half or ((is_object or first == "of") and not self.set_off_before)

    def _leaves_a_start(self) -> bool:
        first, last = self.gone[0], self.gone[-1]
        if self.after[0] in _AUXILIARIES | _RELATIVES | _REPORTING | _SUBORDINATORS | {"to", "of", "and", "or"}:
            return False
        if len(self.gone) == 1 and first in _COORDINATORS:
            return True
        if self.set_off_after:  # Between two names, a comma may be that of a list.
            in_a_list = self.ends_in_capital and self.capital_follows and len(self.gone) > 2
            return not in_a_list or first in _OPENERS or first.endswith(("ing", "ly"))
        verb = "".join(self.gone[-2:-1]) if last == "that" else ""
        if last in _REPORTING or verb in _REPORTING | _SHOWING or verb.endswith("ed"):
            return first not in _SUBORDINATORS | {"during"} and "and" not in self.gone[-4:]
        # What is left to allow is a title before a name: "[Former mayor] Ada Marsh", but not "[Leeds] United".
        is_title = self.capital_follows and (last in _TITLES or not self.ends_in_capital)
        return is_title and not LEADING_ON.intersection(self.gone[1:]) and first not in _SUBJECTS | _SUBORDINATORS

    def _leaves_an_end(self) -> bool:
        first, last = self.gone[0], self.before[-1]
        if _needs_a_noun(last) or last in LEADING_ON | _SUBJECTS | {"mid"}:
            return False
        if self.set_off_before:  # After "When it rained" or "Not only is it old", the main clause is still to come.
            return self.before[0] not in _SUBORDINATORS | {"not"} or self.gone[-1] in _REPORTING
        # In "Nine died after gunmen [attacked]", the last clause has not reached its verb.
        if last in _WANT_MORE or (_SUBORDINATORS | _RELATIVES).intersection(self.before[-3:]):
            return False
        starts_a_phrase = _OPENERS | _RELATIVES | _COORDINATORS | _DAYS | {"that", "the", "near", "inside", "around"}
        return first in starts_a_phrase or first.endswith(("ing", "ly"))

    def _leaves_a_join(self) -> bool:
        last, following, gone = self.before[-1], self.after[0], self.gone
        if following in _SUBJECTS and last not in _COORDINATORS | _SUBORDINATORS | _REPORTING | {"that"}:
            return False
        if gone[-1] in _SUBORDINATORS - {"now"} or self._ends_inside_a_phrase():
            return False
        # An aside that opens with a comma must close with one, unless it is ", who ..., said he".
        if self.set_off_before and not self.set_off_after and last not in LEADING_ON and gone[-1] not in _SUBJECTS:
            return False
        if not self.set_off_before and self._runs_into_the_next_clause():
            return False
        if last in ("a", "an") and (last == "an") != (following[0] in "aeiou"):
            return False
        if _needs_a_noun(last):
            return following not in LEADING_ON
        return last not in _PREPOSITIONS or (len(gone) <= 3 and following not in LEADING_ON - _DETERMINERS)

    def _ends_inside_a_phrase(self) -> bool:
        last = self.gone[-1]
        return len(self.gone) > 1 and (_needs_a_noun(last) or last in _PREPOSITIONS | {"some", "such"})

    def _runs_into_the_next_clause(self) -> bool:
        last, gone = self.before[-1], self.gone
        if gone[-1] in _REPORTING or (last in _AUXILIARIES and len(gone) > 3):
            return True
        if self.set_off_after:  # What follows the comma may describe what went: "met [her friend], Ada".
            return self.capital_follows or (last in _COORDINATORS and len(gone) == 1)
        if len(gone) > _LONGEST_INSIDE or (gone[0] == "and" and len(gone) > 3):
            return True
        return len(gone) > 1 and (bool(_SUBJECTS.intersection(gone)) or gone[-1] in _COORDINATORS | {"that"})


def _needs_a_noun(word: str) -> bool:
    return word in _DETERMINERS or word.endswith("'s")
