import pytest

from qaeval.grading.rules import rule_mark


@pytest.mark.parametrize(
    ("answer", "gold"),
    [
        ("  the VALLEY. ", "The Valley"),
        ("valley", "The Valley"),
        ("pac man", "Pac-Man"),
        ("April Fools’ Day", "april fools day"),
        ("£1500", "£1,500"),
        ("4 – 1", "4-1"),
        ("US", "the U.S."),
        ("Ko\u0308nig", "König"),
        ("東京。", "東京"),
    ],
)
def test_an_answer_equal_after_normalising_gets_1(answer, gold):
    assert rule_mark(answer, [gold]) == 1


@pytest.mark.parametrize(
    ("answer", "gold"),
    [
        ("35", "3.5"),
        ("3,5", "35"),
        ("3 5", "3.5"),
        ("41", "4-1"),
        ("1-4", "4-1"),
        ("4.1", "4-1"),
        ("12", "1/2"),
        ("5", "-5"),
        ("5", ".5"),
        ("102", "10²"),
        ("$5", "£5"),
        ("10", "10%"),
        ("C", "C++"),
        ("vitamin", "vitamin A"),
        ("not Ada", "Ada"),
        ("?", "!"),
        ("the", "a"),
        ("😀", "😢"),
        ("कि", "का"),
    ],
)
def test_an_answer_that_may_differ_is_left_to_a_person(answer, gold):
    assert rule_mark(answer, [gold]) is None


def test_a_blank_gets_0_and_an_alternative_gets_1():
    assert (rule_mark(" \t", ["Ada"]), rule_mark("7", ["seven", "7"])) == (0, 1)
