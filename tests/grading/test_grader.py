"""The examples are model-written."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qaeval.grading import grader, pretrained, weights
from qaeval.grading.grader import Grader, Item

HOW_MANY, WHO, WHEN, WHAT = "How many people died?", "Who scored?", "When was it?", "What was it?"
DEAD = "Coach Torrey Ward and administrator Aaron Leetch"


class Credulous:
    """Models to which everything means the same."""

    name = pretrained.ENTAILMENT[0]

    def __init__(self):
        self.pairs = []

    def embed(self, texts):
        return np.ones((len(texts), 1))

    def entail(self, pairs):
        self.pairs += pairs
        return np.log([[0.998, 0.001, 0.001]] * len(pairs))


def suggestion(question, gold, answer, marker=None):
    return (marker or Grader()).grade([Item(question, gold.split(" | "), answer)])[0]


@pytest.mark.parametrize(
    ("gold", "answer"),
    [
        ("7", "seven"),
        ("11th", "eleventh"),
        ("21st", "twenty-first"),
        ("2,305", "two thousand three hundred and five"),
        ("£1.5m", "1,500,000 pounds"),
        ("500,000", "half a million"),
        ("12 per cent", "12%"),
        ("one in five", "20%"),
        ("three minutes", "180 secs"),
        ("less than 1 million", "under a million"),
        ("50 to 300 hours", "between 50 and 300 hrs"),
        ("-5", "minus five"),
        ("1984", "nineteen eighty-four"),
        ("the 1990s", "the nineties"),
        ("Henry VIII", "Henry the 8th"),
        ("3pm", "15:00"),
        ("March 5, 2016", "the 5th of Mar 2016"),
        ("March 5, 2016", "2016-03-05"),
        ("March 25, 2016", "3/25/2016"),
        ("March 25, 2016", "25/03/2016"),
        ("18 months", "1.5 years"),
        ("$2bn", "two billion dollars"),
        ("Tuesday", "on Tuesday"),
        ("a dam", "I think a dam"),
        ("Marks & Spencer", "Marks and Spencer"),
        ("König", "Konig"),
        ("KÃ¶nig", "König"),
        ("the United States", "USA"),
        ("not guilty", "wasn't guilty"),
        ("fainted | passed out", "he passed out"),
    ],
)
def test_another_way_to_write_a_number_date_or_accepted_answer_is_settled_as_correct(gold, answer):
    found = suggestion(WHAT, gold, answer)
    assert (found.mark, found.settled, found.source) == (1, True, "rule")


@pytest.mark.parametrize(
    ("question", "gold", "answer", "mark", "reason"),
    [
        (WHAT, "Pac-Man", "pacman", 1, "nearly the same"),
        (WHAT, "red, white and blue", "blue, red and white", 1, "nearly the same"),
        (WHEN, "March 5, 2016", "3/5/2016", 1, "nearly the same"),
        (HOW_MANY, "7 people", "seven died", 1, "given the question"),
        ("Was he hurt?", "yes", "Yes, badly", 1, "given the question"),
        (WHO, "Johann Gudmundsson", "johan gudmunson", 1, "spelling"),
        (WHAT, "Portsmouth", "Portsmuoth", 1, "spelling"),
        (WHO, "Ross McCormack", "mccormack", 1, "surname"),
        (WHO, "Ross McCormack", "R. McCormack", 1, "surname"),
        (WHO, "Carolyn Sue Jones", "Carolyn Jones", 1, "surname"),
        (WHAT, "Manchester United", "Man Utd", 1, "abbreviation"),
        (WHAT, "Federal Aviation Administration", "the FAA", 1, "abbreviation"),
        ("Who died?", DEAD, "Leetch and Ward", 1, "every item"),
        (WHO, "Ross McCormack", "Fulham went ahead through Ross McCormack in the first half", 1, "holds the gold"),
        ("Who died?", DEAD, "Torrey Ward", 0.5, "part of the list"),
        (WHAT, "red, white and blue", "red, white and green", 0.5, "part of the list"),
        (WHAT, "Nasa's Solar Dynamics Observatory", "NASA", 0.5, "part of the name"),
        (WHAT, "Nasa's Solar Dynamics Observatory", "the SDO", 1, "abbreviation"),
        (WHO, "Ross McCormack", "not sure, maybe McCormack", 1, "surname"),
        (WHAT, "11th", "They are eleventh in the table", 1, "holds the gold"),
        (WHO, "Ross McCormack", "Ross", 0.5, "first name"),
        (WHO, "Ross McCormack", "McCormack or Parker", 0.5, "more than one"),
        (WHO, "Ross McCormack", "Parker, McCormack, Gudmundsson", 0.5, "more than one"),
        (WHO, "Ross McCormack", "Parker Fulham Charlton McCormack Valley London goal draw", 0.5, "more than one"),
        (HOW_MANY, "7", "7 or 8", 0.5, "more than one"),
        (WHAT, "guilty", "he wasn't guilty", 0, "opposite"),
        (WHAT, "not guilty", "he was found guilty", 0, "opposite"),
        (WHAT, "they don't favor him", "they favor him", 0, "opposite"),
        (HOW_MANY, "less than 1 million", "more than 1 million", 0, "opposite"),
        ("Was he hurt?", "yes", "no", 0, "opposite"),
        (WHAT, "11th", "20th", 0, "different number"),
        (WHAT, "three minutes", "three hours", 0, "different number"),
        (WHAT, "£1,500", "$1,500", 0, "different number"),
        (WHAT, "Cessna 414", "Cessna 441", 0, "different number"),
        (WHAT, "a £500 fine | a fine", "a £900 fine", 0, "different number"),
        (WHEN, "March 5, 2016", "6 March 2016", 0, "different number"),
        (WHEN, "March 5, 2016", "5 April 2016", 0, "different month"),
        (WHEN, "Tuesday", "on Thursday", 0, "different month or day"),
        (WHO, "Ross McCormack", "Ross Barkley", 0, "different surname"),
    ],
)
def test_a_rule_gives_its_mark_and_reason_whatever_the_models_say(question, gold, answer, mark, reason):
    found = suggestion(question, gold, answer, Grader(Credulous()))
    assert (found.mark, found.source) == (mark, "rule")
    assert reason in found.reason
    assert not (found.settled and mark == 0.5)


@pytest.mark.parametrize("answer", ["", " ", "?", "N/A", "I don't know", "not stated", "The summary doesn't say who"])
def test_a_blank_or_a_refusal_is_settled_as_0(answer):
    found = suggestion(WHO, "Ross McCormack", answer)
    assert (found.mark, found.settled) == (0, True)


@pytest.mark.parametrize(("gold", "answer"), [("Ireland", "Iceland"), ("Austria", "Australia"), ("Iran", "Iraq")])
def test_a_different_word_is_not_taken_for_a_typo(gold, answer):
    assert "spelling" not in suggestion("Which country?", gold, answer).reason


def test_the_last_word_of_a_place_or_club_is_not_a_surname():
    assert "surname" not in suggestion("Where was it?", "New York", "York").reason
    assert "surname" not in suggestion("Who won?", "Manchester United", "United").reason


@pytest.mark.parametrize(
    ("gold", "answer"),
    [
        ("4-1", "1-4"),
        ("about 200", "198"),
        ("four rainbows", "rainbows"),
        ("11th", "11th, up from 20th"),
        ("50 to 300 hours", "100 hours"),
        ("3.5", "35"),
        ("from London to Paris", "from Paris to London"),
        ("Mr Smith", "Mrs Smith"),
        ("Ada beat Bob", "Bob beat Ada"),
        ("Joel Ward | Ward", "Torrey Ward"),
        ("Mars", "Mary"),
        ("C++", "C"),
        ("B-", "B"),
        ("vitamin A", "vitamin"),
        ("Ada", "Ada, not Bob"),
        ("Ada", "Ada" + " the" * 400 + " Bob"),
    ],
)
def test_a_doubtful_answer_is_not_settled_as_correct(gold, answer):
    found = suggestion(WHAT, gold, answer, Grader(Credulous()))
    assert not (found.settled and found.mark)


@given(st.integers(0, 10**9), st.integers(1, 10**6), st.sampled_from(["{}", "about {} people", "£{:,}", "{}th place"]))
@settings(max_examples=60, deadline=None, derandomize=True)
def test_a_wrong_number_is_never_settled_as_correct_even_by_weights_that_trust_anything(number, gap, form):
    trusting = replace(weights.shipped(), correct_from=0, settle_correct_from=0)
    right, wrong = form.format(number), form.format(number + gap)
    assert grader.suggest(grader.examine(Item(WHAT, [right], f"roughly {right} then")), trusting).settled
    for answer in (wrong, f"{right} then {wrong}"):
        found = grader.suggest(grader.examine(Item(WHAT, [right], answer)), trusting)
        assert not (found.settled and found.mark)


_TEXTS = st.text(max_size=20) | st.lists(
    st.sampled_from(
        ["a", "half", "one", "0", "£", "in", "and", "or", "not", "million", "May", "Ada", ",", "s", "9" * 400]
    )
).map(" ".join)


@given(_TEXTS, st.lists(_TEXTS, max_size=2), _TEXTS)
@settings(max_examples=150, deadline=None, derandomize=True)
def test_any_text_gets_a_well_formed_suggestion(question, accepted, answer):
    (found,) = Grader(Credulous()).grade([Item(question, accepted, answer)])
    assert found.mark in (0, 0.5, 1) and 0 <= found.confidence <= 1 and 0 < len(found.reason) < 200
    assert not found.settled or found.confidence >= 0.95


@pytest.mark.parametrize(("name", "ways"), [(pretrained.SMALL, 1), (pretrained.LARGE, 2)])
def test_the_models_get_the_question_and_only_what_no_rule_decides_and_each_pair_once(name, ways):
    models = Credulous()
    models.name = name
    items = [Item("What happened?", ["he fainted"], answer) for answer in ("passed out", "fainted", "passed out")]
    assert [found.source for found in Grader(models).grade(items)] == ["model", "rule", "model"]
    given, wanted = "What happened? passed out", "What happened? he fainted"
    assert models.pairs == [(given, wanted), (wanted, given)][:ways]


def test_without_a_question_a_loose_answer_gets_half():
    marker = Grader(Credulous())
    assert [suggestion(question, "he fainted", "passed out", marker).mark for question in (WHAT, "")] == [1, 0.5]


def test_the_name_says_whether_models_are_used():
    assert grader.load(use_model=False).name.endswith("(rules only)")
    assert "MiniLM2" in (name := Grader(Credulous()).name) and len(name) < 200


def test_grading_by_the_rules_imports_neither_torch_nor_the_hubs_client():
    code = (
        "import sys; from qaeval.grading.grader import *; load(False).grade([Item('', ['a cat'], 'dog')]);"
        "sys.exit(bool({'torch', 'transformers', 'huggingface_hub'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
