import os
import socket
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants

from qaeval.grading import grader, pretrained, weights
from qaeval.grading.grader import Item
from summarizers.hub import REVISIONS
from tests.support.hub import cached_model


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))


def assert_fell_back(cause):
    marker = grader.load()
    assert "rules only" in marker.name and "fell back" in marker.notice and cause in marker.notice
    assert marker.grade([Item("", ["7"], "seven")])[0].mark == 1


def test_offline_with_nothing_cached_it_falls_back_and_says_why(empty_cache):
    assert_fell_back("HF_HUB_OFFLINE")


def test_a_hub_that_never_answers_is_given_up_on(empty_cache, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda name, file, revision: f"{address}/{name}/{file}")
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(pretrained, "_SECONDS_FOR_HUB", 0.1)
        assert_fell_back("Timeout")


def test_a_folder_without_the_models_is_named_in_the_notice(monkeypatch, tmp_path):
    monkeypatch.setenv("QAEVAL_GRADER", str(tmp_path))
    assert_fell_back("all-MiniLM-L6-v2/config.json")


@pytest.fixture
def damaged_large_models(monkeypatch, tmp_path):
    """A folder as release 0.1.0 saved it."""
    for name in (pretrained.SIMILARITY, pretrained.LARGE):
        (folder := tmp_path / Path(name).name).mkdir()
        for file in pretrained._FILES:
            (folder / file).write_text("cut short")
    monkeypatch.setenv("QAEVAL_GRADER", str(tmp_path))


def test_damaged_models_give_a_notice(damaged_large_models):
    assert_fell_back("can't be loaded")


def test_the_large_model_steps_in_for_the_small_one_under_its_own_name(damaged_large_models, monkeypatch):
    monkeypatch.setattr("qaeval.grading.models.Models", lambda name, *folders: SimpleNamespace(name=name))
    assert "DeBERTa" in grader.load().name


@pytest.mark.parametrize("name", pretrained.ENTAILMENT)
def test_the_weights_were_fitted_to_the_pinned_revisions(name):
    assert weights.shipped(name).revisions == {each: REVISIONS[each] for each in (name, pretrained.SIMILARITY)}


@pytest.fixture
def cache(monkeypatch):
    """Puts models in the hub's cache, each of whose files holds its commit. Nothing reads them as models."""
    loaded = []

    def models(name, *folders):
        loaded.extend((folder / "config.json").read_text() for folder in folders)
        return SimpleNamespace(name=name)

    def put(commit=None):
        for name in (*pretrained.ENTAILMENT, pretrained.SIMILARITY):
            folder = cached_model(name, commit or REVISIONS[name])
            for file in pretrained._FILES:
                (folder / file).write_text(folder.name)

    monkeypatch.setattr("qaeval.grading.models.Models", models)
    return SimpleNamespace(put=put, loaded=loaded)


def test_the_pinned_revisions_are_used_and_cited_although_the_models_have_moved_on(empty_cache, cache):
    cache.put()
    cache.put("f" * 40)
    name, pinned = grader.load().name, [REVISIONS[pretrained.ENTAILMENT[0]], REVISIONS[pretrained.SIMILARITY]]
    assert cache.loaded == pinned
    assert all(f"@{revision[:12]}" in name for revision in pinned)
    assert len(name) <= 190, "a study would cut it short"


@pytest.mark.parametrize(("chosen", "model"), [("", "MiniLM2"), ("small", "MiniLM2"), ("Large", "DeBERTa")])
def test_the_small_model_is_used_unless_the_large_one_is_asked_for(empty_cache, cache, monkeypatch, chosen, model):
    cache.put()
    monkeypatch.setenv("QAEVAL_GRADER", chosen)
    assert model in grader.load().name


def test_another_revision_in_the_cache_is_not_used(empty_cache, cache):
    cache.put("f" * 40)
    assert_fell_back("is not cached")


def test_a_saved_folder_is_cited_by_its_revision_if_it_gives_one_and_refused_if_that_is_another(
    empty_cache, cache, monkeypatch, tmp_path
):
    cache.put()
    from_the_cache = grader.load().name
    pretrained.save(root := tmp_path / "saved")
    monkeypatch.setenv("QAEVAL_GRADER", str(root))
    assert grader.load().name == from_the_cache
    for path in root.glob("*/revision.txt"):
        path.unlink()
    assert grader.load().name.endswith(f"(rules, {pretrained.ENTAILMENT[0]} and {pretrained.SIMILARITY})")
    (root / "all-MiniLM-L6-v2" / "revision.txt").write_text("f" * 40)
    assert_fell_back("another revision")


def test_turning_the_models_off_is_no_fallback(monkeypatch):
    monkeypatch.setenv("QAEVAL_GRADER", "rules")
    marker = grader.load()
    assert "rules only" in marker.name and not marker.notice


@pytest.mark.skipif(not os.environ.get("QAEVAL_TEST_GRADER"), reason="QAEVAL_TEST_GRADER names no folder of models")
def test_the_models_tell_a_paraphrase_from_another_answer(monkeypatch):
    monkeypatch.setenv("QAEVAL_GRADER", os.environ["QAEVAL_TEST_GRADER"])
    marker = grader.load()
    items = [
        Item("What does the artist work from?", ["photos"], "photographs"),
        Item("What was the winner's former job?", ["a physician"], "doctor"),
        Item("What was the winner's former job?", ["bus mechanic"], "ballet dancer"),
        Item("Where was the book found? " * 200, ["inside a piano"], "up on a roof " * 200),
    ]
    together = marker.grade(items)
    assert not marker.notice
    assert [(found.mark, found.source) for found in together[:3]] == [(1, "model"), (1, "model"), (0, "model")]
    assert marker.grade(items[1:2])[0].confidence == pytest.approx(together[1].confidence, abs=0.002)
    assert marker.grade([]) == []
