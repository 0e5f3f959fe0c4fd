import random
from itertools import combinations

import pytest
from rouge_score.rouge_scorer import RougeScorer

from oracles import registry
from qaeval.formats.records import read_documents
from summarizers import Document, SummarizerError

SCORER = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)


def mean_rouge(document, positions):
    scores = SCORER.score("\n".join(document.highlights), "\n".join(document.sentences[i] for i in positions))
    return sum(score.fmeasure for score in scores.values()) / 3


def assert_as_good_as_the_obvious_loop(document):
    pool = sorted(sorted(range(len(document.sentences)), key=lambda i: -mean_rouge(document, [i]))[:10])
    sizes = range(1, 5 if document.source == "dailymail" else 4)
    best = max(mean_rouge(document, chosen) for size in sizes for chosen in combinations(pool, size))
    summary = registry.get("oracle-extractive").summarize(document)
    assert mean_rouge(document, summary.selected) == pytest.approx(best, abs=1e-12)
    assert summary.sentences == tuple(document.sentences[i] for i in sorted(summary.selected))


@pytest.mark.parametrize("seed", range(12))
def test_the_extractive_oracle_equals_the_obvious_loop(seed):
    chance = random.Random(seed)
    words = ["mill", "mills", "opened", "opening", "red", "Ada", "the", "river", "König", "3.5", "town", "rain"]

    def sentences(count):
        return tuple(" ".join(chance.choices(words, k=chance.randint(1, 7))) for _ in range(count))

    source = chance.choice(["cnn", "dailymail"])
    assert_as_good_as_the_obvious_loop(Document("d", sentences(chance.randint(1, 14)), source, sentences(4)))


def test_the_extractive_oracle_equals_the_obvious_loop_on_real_articles(cnndm):
    for record in read_documents(cnndm / "figure-articles.jsonl"):
        assert_as_good_as_the_obvious_loop(record.document)


def test_the_bow_oracle_drops_the_words_that_the_gold_summary_lacks():
    sentences = ("Nothing here.", "Ada's old mill (built, oddly, in Leeds) sold for £1,500, a 3.5% rise.")
    document = Document("d", sentences, highlights=("Mill in Leeds sold by Ada for 1,500 pounds, up 3.5 per cent",))
    summary = registry.get("oracle-bow").summarize(document)
    assert (summary.sentences, summary.selected) == (("Ada's mill in Leeds sold for £1,500 3.5%",), (1,))


@pytest.mark.parametrize(
    ("system", "highlights", "cause"),
    [
        ("gold", (), "needs a gold summary"),
        ("oracle-extractive", ("你好",), "only the letters a-z"),
        ("oracle-bow", ("Unrelated words",), "kept no word"),
    ],
)
def test_an_impossible_summary_is_an_error_and_never_empty(system, highlights, cause):
    with pytest.raises(SummarizerError, match=cause):
        registry.get(system).summarize(Document("d", ("The mill opened.",), highlights=highlights))
