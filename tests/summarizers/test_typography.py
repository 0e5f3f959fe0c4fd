import pytest

from summarizers.typography import detokenize, uniform

ARTICLE = [
    "(CNN)The coach, Torrey Ward, flew to Illinois State in a Cessna.",
    "The state says NASA and the US helped us with an iPhone.",
    "They took him to a hospital ward.",
]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("-lrb- cnn -rrb- robin 's team ca n't pay $ 5 , or 3 % .", "(cnn) robin's team can't pay $5, or 3%."),
        ("he said : `` we 're gon na win , '' and left .", 'he said: "we\'re gonna win," and left.'),
        ("` no , ' said the players ' union .", "'no,' said the players' union."),
        ("cries of ' my god ' were heard .", "cries of 'my god' were heard."),
        ('she called it " a farce " in the u.s. .', 'she called it "a farce" in the u.s.'),
        ("my ride was n’t bad , at 1\\/2 price", "my ride wasn’t bad, at 1/2 price"),
    ],
)
def test_ptb_tokens_become_text(tokens, text):
    assert detokenize([tokens]) == [text]


@pytest.mark.parametrize(
    "text", ["He had a .45 gun.", "Wait ... what?", "In the '90s, 'Sam' won  3 - 1.", "She said 's-curves' are hard."]
)
def test_ordinary_text_is_left_alone(text):
    assert detokenize([text]) == [text]


@pytest.mark.parametrize(
    "sentence",
    [
        "torrey ward -- a coach -- said `` nasa did n't fly to illinois state . ''",
        "Torrey ward—a coach—said “NASA didn’t fly to illinois State.”",
        'Torrey  Ward - a coach - said "NASA didn\'t fly to Illinois State."',
    ],
)
def test_every_style_comes_out_the_same(sentence):
    styled = 'Torrey Ward - a coach - said "NASA didn\'t fly to Illinois State."'
    assert uniform([sentence], ARTICLE) == [styled]
    assert uniform([sentence], ARTICLE, lower=True) == uniform([sentence], ["no capitals here"]) == [styled.lower()]


def test_case_follows_the_neighbouring_words():
    assert uniform(["iphone of the us helped us with a hospital ward"], ARTICLE) == [
        "iPhone of the US helped us with a hospital ward."
    ]
    assert uniform(ARTICLE[1:], ARTICLE) == ARTICLE[1:]
