import os

import pytest

from oracles import registry
from qaeval.datasets.bundled import DATA
from qaeval.formats.kinds.records import read_documents
from summarizers import Document, SummarizerError, rouge
from tests.support.models import WORDS, tiny_seq2seq


def test_a_local_folder_summarizes_and_a_long_article_is_cut_with_a_note(tmp_path, monkeypatch):
    tiny_seq2seq(tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    summarizer = registry.get("hf:./mine")
    short, long = (summarizer.summarize(Document("d", ("ada ran the mill",) * count)) for count in (2, 50))
    assert summarizer.name == f"hf:{tmp_path.resolve() / 'mine'}"
    assert set(" ".join(short.sentences).split()) <= set(WORDS)
    assert "cut" not in short.provenance
    assert long.provenance["cut"] == "The article was cut to the model's 32 tokens: about 30 of its 200 words."


def test_a_model_that_cannot_be_had_is_named(tmp_path):
    with pytest.raises(SummarizerError, match="There is no folder"):
        registry.get(f"hf:{tmp_path}/absent")
    with pytest.raises(SummarizerError, match="can't be loaded"):
        registry.get(f"hf:{tmp_path}").summarize(Document("d", ("Text.",)))


def test_t5_small_summarizes_a_story():
    if not (folder := os.environ.get("QAEVAL_TEST_T5")):
        pytest.skip("needs the folder of google-t5/t5-small in QAEVAL_TEST_T5; .ci/run downloads it")
    document = read_documents(DATA / "fiction")[0].document
    summary = registry.get(f"hf:{folder}").summarize(document)
    assert rouge.score(document.highlights, summary.sentences).rouge1 > 0.2
    assert "512 tokens" in summary.provenance["cut"]
    assert not [sentence for sentence in summary.sentences if sentence.endswith(" .")]
