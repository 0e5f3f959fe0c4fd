import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.baselines import rouge_score
from qaeval.formats.kinds.records import read_documents
from summarizers import rouge
from summarizers.rouge import stems
from summarizers.rouge.overlaps import Overlaps

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)
WORDS = [
    "a",
    "b",
    "c",
    "the",
    "The",
    "dying",
    "die",
    "dies",
    "ability",
    "able",
    "happy",
    "happiness",
    "König",
    "İİ",
    "K",
    "3.5",
    "U.S.",
    "你好",
    "...",
    "\n",
]
lines = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text(max_size=12)
texts = st.lists(lines, max_size=4)


@seeded
@given(texts, texts)
@example([], [])
@example(["a"], ["a"])
@example(["a a a", "a"], ["a", "", "a a"])
@example(["a b"], ["a", "你好", "b"])
@example(["a b c " * 40, "c b a " * 30], ["b a c " * 50, "a c"])
def test_scores_equal_rouge_scores(reference, candidate):
    assert rouge.score(reference, candidate) == pytest.approx(rouge_score(reference, candidate), abs=1e-9)


@seeded
@given(
    st.lists(lines.filter(rouge.tokens), min_size=1, max_size=3),
    st.lists(lines.filter(rouge.tokens), min_size=3, max_size=3),
)
def test_overlaps_combine_to_rouge_scores(reference, pieces):
    sets = [[0, -1, -1], [2, 0, -1], [0, 1, 2], [1, 1, -1]]
    wanted = [rouge_score(reference, [pieces[i] for i in chosen if i >= 0]) for chosen in sets]
    assert Overlaps(rouge.Reference(reference), pieces).scores(np.array(sets)) == pytest.approx(
        np.array(wanted), abs=1e-9
    )


ENDINGS = "s ies ied sses eed ed ing y ly e at bl iz ational ation ator bility ably ency ize ivity ness ful al logy ll"


@seeded
@given(st.text("abdeilty", min_size=1, max_size=5), st.lists(st.sampled_from(ENDINGS.split()), max_size=3))
@example("dy", ["ing"])
@example("sk", ["ies"])
@example("possi", ["bility"])
def test_a_word_begins_with_its_stems_opening(root, endings):
    word = root + "".join(endings)
    assert word.startswith(stems.opening(stems.stem(word)))


def test_scores_equal_rouge_scores_on_real_articles(cnndm):
    for record in read_documents(cnndm / "study20.jsonl"):
        gold, sentences = record.document.highlights, record.document.sentences
        for candidate in (sentences, sentences[:3], gold[::-1]):
            assert rouge.score(gold, candidate) == pytest.approx(rouge_score(gold, candidate), abs=1e-9)


def test_nltk_is_not_imported_until_a_word_is_stemmed():
    code = "import sys; from summarizers.rouge import stems; stems.words('Mills'); sys.exit('nltk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
