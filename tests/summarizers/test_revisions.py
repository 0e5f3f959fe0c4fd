from dataclasses import replace

import pytest
from huggingface_hub import constants

from oracles import registry, teaching
from summarizers import Document, Settings
from summarizers.hub import REVISIONS
from summarizers.learned import training
from summarizers.neural import checkpoints
from summarizers.tagger import training as tagger_training
from tests.support.hub import cached_model
from tests.support.models import tiny_encoder, tiny_seq2seq, toy_pairs

LATEST = "f" * 40
DOCUMENT = Document("d", ("Ada ran the mill.", "The river ran red."), highlights=("Ada ran the mill",))


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))


def pinned_encoder(name):
    """Only the pinned revision can be loaded: the latest has no files."""
    tiny_encoder(cached_model(name, REVISIONS[name]))
    cached_model(name, LATEST)
    return name


def test_a_summary_by_a_users_model_records_the_commit_that_wrote_it():
    tiny_seq2seq(cached_model("lab/summarizer", LATEST))
    assert registry.get("hf:lab/summarizer").summarize(DOCUMENT).provenance["revision"] == LATEST


def test_a_folder_has_no_revision(tmp_path):
    tiny_seq2seq(tmp_path / "mine")
    assert "revision" not in registry.get(f"hf:{tmp_path / 'mine'}").summarize(DOCUMENT).provenance


def test_a_tagger_learns_from_the_pinned_teacher_and_records_it(tmp_path):
    recipe = tagger_training.Recipe(teacher=pinned_encoder("FacebookAI/roberta-base"), epochs=1)
    recipe = replace(recipe, sizes=replace(recipe.sizes, word=8, hidden=8, layers=1))
    tagger_training.train(toy_pairs(20), [pair.tokens for pair in toy_pairs(20, seed=1)], recipe, tmp_path / "tagger")
    assert checkpoints.read(tmp_path / "tagger").about["training"]["teacher_revision"] == REVISIONS[recipe.teacher]


def test_a_summarizer_takes_the_pinned_word_vectors_and_records_them(tmp_path):
    name = pinned_encoder("sentence-transformers/all-MiniLM-L6-v2")
    examples = [teaching.example("refresh", Settings(), DOCUMENT)] * 4
    training.train(
        "refresh", examples, [DOCUMENT], training.Recipe(embeddings=name, epochs=1), tmp_path, tmp_path / "m"
    )
    assert checkpoints.read(tmp_path / "m").about["training"]["embeddings_revision"] == REVISIONS[name]
