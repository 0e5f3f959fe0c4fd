import json
import re

import pytest

from oracles import registry
from qaeval.formats.kinds.records import read_documents
from summarizers import Document, Settings

SENTENCES = tuple(f"Sentence {n}." for n in range(9))


@pytest.mark.parametrize(("source", "length"), [("cnn", 3), ("dailymail", 4), ("", 6), ("blog", 6)])
def test_the_length_follows_the_source_and_otherwise_the_setting(source, length):
    summary = registry.get("lead").summarize(Document("d", SENTENCES, source), Settings(default_sentences=6))
    assert summary.sentences == SENTENCES[:length]


def test_a_short_article_is_taken_whole():
    assert registry.get("lead").summarize(Document("d", SENTENCES[:1])).sentences == SENTENCES[:1]


def test_it_picks_the_sentences_of_the_six_published_leads(cnndm):
    def letters(sentences):
        return [re.sub(r"\W", "", sentence) for sentence in sentences]

    documents = {record.document.id: record.document for record in read_documents(cnndm / "study20.jsonl")}
    rows = map(json.loads, (cnndm / "published-summaries.jsonl").read_text().splitlines())
    published = {row["id"]: letters(row["sentences"]) for row in rows if row["system"] == "published-lead"}
    assert len(published) == 6
    assert {key: letters(registry.get("lead").summarize(documents[key]).sentences) for key in published} == published
