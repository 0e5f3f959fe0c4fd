"""Only what is surely the same is grouped, or settled as correct. The examples are model-written."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from qaeval.grading import grader, weights
from qaeval.grading.grader import Item
from qaeval.grading.normalise import normalise

QUESTIONS = ("What was it?", "How old was he?", "Who was it?", "How many were there?", "When was it?", "Where?", "")
SHIPPED = weights.shipped()
TRUSTING = replace(SHIPPED, rules=dict.fromkeys(SHIPPED.rules, 1.0))
"""So that no later fitting can settle more."""

DIFFERENT = [
    line.split(" | ")
    for line in """A | A* | A- | A+ | A** | A - | A' | A#
    AB | AB- | AB+ | A/B
    £500 | -£500 | £-500 | $500 | 500 | -500 | £500m | £500k | 500 lb | 500p | +£500 | ~£500 | <£500 | £500+
    killed a dog | killed by a dog | killed with a dog | killed for a dog | was killed | killed | he was killed by a dog
    by 5% | to 5% | from 5% | 5% | about 5% | nearly 5% | over 5% | at least 5% | up to 5% | under 5% | 5 | 5‰ | 0.05%
    to London from Paris | from London to Paris | London to Paris | Paris to London | London and Paris | London or Paris
    William | Williams | William's | Mr William | Mrs William | Dr William | William Jr
    re-signed | resigned | resigns | will resign | would resign | has resigned
    re-cover | recover
    a part | apart
    we'll | well
    18 | 18 months | 18 years | 18 weeks | 18th | 18m | 18 million | 18 metres | 18s | 18' | 18" | '18 | 018 | 1.8
    5/3/2016 | 3/5/2016 | 5 March 2016 | 3 May 2016 | March 2016 | 5 March
    3pm | 3am | 3 | 15 | 3:00 | 3:30pm
    a third | the third | three | a second | two | twice
    a few | few
    a little hope | little hope
    A levels | levels
    A-list | list
    A and B | and B
    5 tons | 5 tonnes | 5,000 kg | 5 kg | 5 km
    11st | 11th | eleven
    a year | 365 days | 52 weeks
    3 out of 4 | 6 out of 8 | 3/4 | 6/8 | 3-4 | 3:4 | 4-3 | 3.4
    no, more than 5 | no more than 5 | more than 5 | less than 5
    No. 1 | no one
    rosé | rose
    America | the United States | Britain | the UK
    Ada then Bob | Bob then Ada | Ada and Bob | Bob and Ada | Ada/Bob
    he left | she left | they left
    his mother | her mother | their mother | mother
    in 5 days | 5 days | for 5 days | within 5 days | after 5 days
    is mayor | was mayor | will be mayor | probably mayor
    vitamin A deficiency | vitamin deficiency
    version 1.1 | version 1.10
    9007199254740992 | 9007199254740993""".replace("\n    ", "\n").splitlines()
]


def is_taken_for(gold, answer, question):
    found = grader.suggest(grader.examine(Item(question, [gold], answer)), TRUSTING)
    return normalise(gold) == normalise(answer) or (found.settled and found.mark > 0)


@pytest.mark.parametrize("texts", DIFFERENT, ids=lambda texts: texts[0])
def test_texts_that_may_differ_are_neither_grouped_nor_settled_either_way_round(texts):
    pairs = [(gold, answer) for gold in texts for answer in texts if gold != answer]
    assert not [pair for pair in pairs if is_taken_for(*pair, QUESTIONS[1])]


@st.composite
def retyped(draw, text):
    """With changes that mean nothing."""
    case = draw(st.sampled_from([str, str.upper, str.lower]))
    form = draw(st.sampled_from(["{}", " {} ", "{}.", "{}!", "({})", "“{}”"]))
    return form.format(case(text).replace(" ", draw(st.sampled_from([" ", "  ", "\n"]))))


_NOUNS = st.sampled_from(["mill", "dog", "London", "bus driver", "rise"])
_SLOTS = [
    ["", "by", "to", "from", "for", "with", "of", "as", "into", "not", "was", "his", "her", "just", "Mrs"],
    ["", "nearly", "about", "over", "at least", "under", "up to"],
    ["5", "-5", "£5", "-£5", "$5", "5%", "5 lb", "5 months", "5 years", "5th", "5m", "5*", ".5", "5+", "50"],
    ["mill", "mills", "mill's", "milled", "milling", "re-signed", "resigned", "A", "A*", "A-"],
    ["", "from Paris", "to Paris", "Paris", "on 3/5/2016", "on 5/3/2016"],
]
"""The choices in each differ in meaning."""
_CHOICES = st.tuples(*map(st.sampled_from, _SLOTS))


def phrase(choices):
    return " ".join(filter(None, choices))


@given(st.data(), _CHOICES, st.integers(0, len(_SLOTS) - 1), st.sampled_from(QUESTIONS))
@settings(max_examples=300, deadline=None, derandomize=True)
def test_one_change_of_meaning_is_never_hidden_by_changes_of_typing(data, choices, slot, question):
    other = [*choices[:slot], data.draw(st.sampled_from(_SLOTS[slot])), *choices[slot + 1 :]]
    assume(other != list(choices))
    assert not is_taken_for(data.draw(retyped(phrase(choices))), data.draw(retyped(phrase(other))), question)


@given(st.data(), _CHOICES)
@settings(max_examples=100, deadline=None, derandomize=True)
def test_changes_of_typing_alone_make_no_new_group(data, choices):
    assert normalise(data.draw(retyped(phrase(choices)))) == normalise(phrase(choices))


@given(_NOUNS, st.characters(categories=["S", "P"], exclude_characters=".,;:!?…。，、()[]'\"‘’“”„«»¡¿;"))
@settings(max_examples=100, deadline=None, derandomize=True)
def test_no_sign_but_the_punctuation_of_a_sentence_is_ever_dropped(word, sign):
    assert not is_taken_for(word, word + sign, QUESTIONS[0])
    assert not is_taken_for(f"{sign}7 {word}", f"7 {word}", QUESTIONS[0])


@given(st.data(), st.lists(st.sampled_from(["Ada", "Bob", "to", "from", "by", "and", "7", "9", "beat"]), unique=True))
@settings(max_examples=100, deadline=None, derandomize=True)
def test_words_in_another_order_are_never_the_same(data, words):
    other = data.draw(st.permutations(words))
    assume(other != words)
    assert not is_taken_for(" ".join(words), " ".join(other), QUESTIONS[0])


@pytest.mark.parametrize(
    ("gold", "answer"),
    [("£5", "5 pounds"), ("5 lb", "five pounds"), ("the 1990s", "the nineties")],
)
def test_the_gold_answer_can_say_what_an_answer_means_but_not_the_reverse(gold, answer):
    assert is_taken_for(gold, answer, QUESTIONS[0])
    assert not is_taken_for(answer, gold, QUESTIONS[0])


def test_in_is_spare_only_before_a_time_or_where_a_place_is_asked_for():
    assert is_taken_for("2016", "in 2016", "") and is_taken_for("in Leeds", "Leeds", "Where was it?")
    assert not is_taken_for("on fire", "fire", "What was it?") and not is_taken_for("in a car", "on a car", "Where?")
