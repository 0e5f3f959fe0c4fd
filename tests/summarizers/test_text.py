import pytest

from summarizers.text import count_words, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Sgt. Tate flew to the U.S. on Monday.", "It cost 3.5 million."],
        ["She said: 'It was bad.", "I left.'", "Then it rained."],
        ['"Why?" she asked.', '"Go!"', "He went."],
        ["Moss (Reed 70) Hale (Fry 79) Webb.", "The home side won.", "Nobody cheered."],
        ["he left.", "she stayed."],
    ],
)
def test_a_line_is_split_at_its_sentence_ends(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_line_break_always_ends_a_sentence():
    assert split_sentences("A caption\r\n\r\nThe story starts. It goes on") == [
        "A caption",
        "The story starts.",
        "It goes on",
    ]


def test_stray_punctuation_is_no_sentence():
    assert split_sentences("It may be anything. ... We will see.") == ["It may be anything. ...", "We will see."]


def test_tokenised_text_has_no_more_words_than_plain_text():
    assert count_words(["Yes , it is - really ."]) == count_words(["Yes, it is really."]) == 4


def test_a_dateline_that_touches_an_abbreviation_does_not_split_it():
    assert split_sentences("Cairo (CNN)U.S. Secretary Kerry spoke. He left.") == [
        "Cairo (CNN)U.S. Secretary Kerry spoke.",
        "He left.",
    ]
