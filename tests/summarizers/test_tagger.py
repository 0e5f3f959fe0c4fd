import random
from itertools import pairwise, product

import pytest
import torch

from qaeval.formats.kinds.sentences import read_pairs
from summarizers import Document, SummarizerError
from summarizers.neural import loop
from summarizers.tagger import model, training
from summarizers.tagger.pairs import Pair, measure
from summarizers.words import tokenize
from tests.support.models import tiny_encoder, toy_pairs

TINY = {"sizes": model.Sizes(word=8, hidden=16, layers=2), "epochs": 8}


def test_the_measures_are_pooled_over_tokens():
    pairs = [Pair(("aaa", "b", "c"), (1, 1, 0)), Pair(("d",), (1,))]
    figures = measure(pairs, [[1, 0, 1], [1]])
    assert (figures.f1, figures.sentence_accuracy, figures.compression_ratio) == (2 / 3, 0.5, 0.8)


@pytest.mark.parametrize("seed", range(10))
def test_decoding_finds_the_best_labels(seed):
    chance = random.Random(seed)
    logits, decoding = [chance.gauss(0, 2) for _ in range(8)], model.Decoding(chance.gauss(0, 1), chance.random() * 3)

    def total(labels):
        switches = sum(a != b for a, b in pairwise(labels))
        return (
            sum(y * (x + decoding.bias) for x, y in zip(logits, labels, strict=True)) - decoding.switch_cost * switches
        )

    assert tuple(decoding.best(logits)) == max(product((0, 1), repeat=8), key=total)


def test_the_shipped_tagger_is_small_and_drops_asides():
    tokens = tokenize("Ada Marsh, who is 40, opened a museum on Monday, officials said.")
    [keep] = model.load().tag([tokens])
    assert [token for token, kept in zip(tokens, keep, strict=True) if kept] == tokenize("Ada Marsh opened a museum.")
    assert model.SHIPPED.stat().st_size <= 15_000_000


def test_a_sentence_is_scored_alike_in_any_batch():
    short, long = tokenize("The mill fell on Monday."), ["word", "", "你好"] * 40
    together = model.load().logits([long, [], short])
    assert list(map(len, together)) == [120, 0, 6]
    assert together[2] == pytest.approx(model.load().logits([short])[0], abs=1e-4)


def test_the_shipped_tagger_beats_the_papers_figures(cnndm):
    pairs = read_pairs(cnndm.parent / "compression" / "dev.jsonl.xz")
    figures = measure(pairs, model.load().tag([pair.tokens for pair in pairs]))
    assert figures.f1 > 0.78
    assert figures.sentence_accuracy > 0.21
    assert 0.35 < figures.compression_ratio < 0.42


def test_training_learns_and_an_interrupted_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    recipe, pairs, save = training.Recipe(**TINY), toy_pairs(300), loop.save_state
    assert training.train(pairs, [], recipe, tmp_path / "whole").f1 > 0.95

    def save_and_stop(state, path):
        save(state, path)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "save_state", save_and_stop)
        training.train(pairs, [], recipe, tmp_path / "broken")
    assert torch.load(tmp_path / "broken.work" / "tagger.pt")["step"] == 8
    with pytest.raises(SummarizerError, match="other data or settings"):
        training.train(pairs[1:], [], recipe, tmp_path / "broken")
    training.train(toy_pairs(300), [], recipe, tmp_path / "broken")
    assert (tmp_path / "broken").read_bytes() == (tmp_path / "whole").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "whole"]


def test_a_teacher_adds_the_words_of_unlabelled_sentences(tmp_path):
    documents = [Document("d", (f"the zebra {' '.join(pair.tokens)}",)) for pair in toy_pairs(40, seed=1)]
    unlabelled = training.news_sentences(documents, 30)
    recipe = training.Recipe(teacher=str(tiny_encoder(tmp_path / "encoder")), **TINY)
    assert training.train(toy_pairs(300), unlabelled, recipe, tmp_path / "t").f1 > 0.9
    assert len(unlabelled) == 30
    assert "zebra" in model.load(tmp_path / "t").vocabulary.words


def test_a_file_that_is_no_checkpoint_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("Not weights.")
    with pytest.raises(SummarizerError, match=r"notes\.txt is not a checkpoint"):
        model.load(tmp_path / "notes.txt")
