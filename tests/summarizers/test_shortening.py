import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from summarizers import Document, rouge
from summarizers.labels import Labels
from summarizers.shortening import Sentence, shortened
from summarizers.words import tokenize


def tagged(marked):
    """A sentence, and token labels that drop what stands in <angle brackets>."""
    sentence = Sentence(re.sub("[<>]", "", marked))
    keep = [number % 2 == 0 for number, part in enumerate(re.split("[<>]", marked)) for c in part if not c.isspace()]
    starts = [len("".join(sentence.tokens[:index])) for index in range(len(sentence.tokens))]
    return sentence, [int(keep[start]) for start in starts]


def test_tokens_are_cut_as_in_the_compression_data():
    text = "Dr. O'Neil's U.S.-led team doesn't owe $1,500.50 (3%) for seven-year deals...in the U.K."
    assert " ".join(tokenize(text)) == (
        "Dr. O'Neil 's U.S.-led team does n't owe $ 1,500.50 ( 3 % ) for seven-year deals ... in the U.K ."
    )


@pytest.mark.parametrize(
    ("marked", "clean"),
    [
        ("Ada, <who is 40,> won the race.", "Ada won the race."),
        ("Ada<, who is 40>, won the race.", "Ada won the race."),
        ("The man <from Leeds, 45>, was held.", "The man was held."),
        ("<On Monday,> police came<, reports say.>", "police came."),
        ("Ada won <on Monday>, beating Bo.", "Ada won, beating Bo."),
        ("She ran but <on Monday>, she fell.", "She ran but she fell."),
        ("Leeds, <York,> Hull and Bath voted.", "Leeds, Hull and Bath voted."),
        ('"We won," <she said>.', '"We won".'),
        ('"Why?" <she asked>.', '"Why?"'),
        ('Ada called it "sad <and odd>" <and "a farce">.', 'Ada called it "sad".'),
        ('"<Frankly,> the mill is lost.', "the mill is lost."),
        ("The mill <(built in 1900)> fell.", "The mill fell."),
        ("The mill (built <in 1900>) fell.", "The mill (built) fell."),
        ("Leeds<, England (CNN)On Monday,> Ada won.", "Ada won."),
        ("<(CNN)Leeds> United won.", "Leeds United won."),
        ("Ada runs Mills Inc. <in Leeds>.", "Ada runs Mills Inc."),
        ("<(CNN)>The mill fell.", "The mill fell."),
        ("<LONDON (CNN) --> The mill fell.".replace("-->", "-- >"), "The mill fell."),
        ("Seven people—<including Ada>—died.", "Seven people died."),
        ("It fell <today> - a shock.", "It fell - a shock."),
        ("The players' <new> union wants <about> $5 or 3%.", "The players' union wants $5 or 3%."),
        ("He said 'the players' union won <easily>'.", "He said 'the players' union won'."),
        ("<But> Ada's mill  fell\u00a0down <today> .", "Ada's mill  fell\u00a0down ."),
        ("Ada, <a miller, said she> ran.", "Ada ran."),
        ("<Former mayor> Ada Marsh won.", "Ada Marsh won."),
    ],
)
def test_removing_a_span_leaves_clean_text(marked, clean):
    sentence, keep = tagged(marked)
    assert sentence.render(sentence.without(sentence.spans(keep))) == clean


@pytest.mark.parametrize(
    "marked",
    [
        "Ada did <not> win.",
        "It was an <old> mill.",
        "She went to <the mill>.",
        "<All of it goes.>",
        "The debate <once again blooms>.",
        "<The news that> the mill fell shocked us.",
        "Bergdahl<, you> will recall, left.",
        "<Leeds> United won.",
        "It happened <when> the mill fell.",
        "Nine died after gunmen <attacked the town>.",
        "The push comes days <after a raid>.",
        "Letters between Ada <and Bo> are public.",
        "<Goals from Ada Marsh,> Bo Lee and Cy won it.",
        "Knowles <said> he will stay.",
        "The recall <in no way> includes cups.",
        "<If it rains,> the match is off.",
        "The rows resumed <once she> became mayor.",
        '<"Thanks for all the support and all of the prayers,"> a comment <on her page read>.',
        "The <24-year-old> has scored.",
        "<Take a cloth and use it> to shine shoes.",
        "She addressed <them twice>.",
        "<When she heard that> he lied, she left.",
        "She posted <a letter on> the page.",
    ],
)
def test_a_span_whose_loss_would_garble_the_sentence_stays(marked):
    sentence, keep = tagged(marked)
    assert sentence.spans(keep) == []


PARTS = [*"\"'(),.?$%/—“”", " ", " ", " ", "\n", "Ada", "the", "is", "n't", "'s", "U.S.", "3.5", "é", "_", "--", "``"]


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(st.lists(st.sampled_from(PARTS), max_size=20).map("".join), st.sets(st.integers(0, 8)), st.booleans())
def test_what_is_left_is_exactly_the_kept_words_and_the_labels_show_it(text, dropped, bare):
    sentence = Sentence(text)
    keep = sentence.without([range(n, n + 1) for n in dropped if n < len(sentence.words)], bare=bare)
    summary = shortened({0: (sentence, keep)})
    words = [word for number, word in enumerate(sentence.spellings) if number not in dropped]
    assert rouge.tokens(summary.sentences[0]) == rouge.tokens(" ".join(words))
    [pieces] = Labels.of(Document("d", (text,)), summary).pieces([text])
    assert "".join(piece.text for piece in pieces) == text.rstrip()
    assert "".join("".join(piece.text for piece in pieces if piece.kept).split()) == "".join(
        summary.sentences[0].split()
    )
