import gzip
import json
import lzma
import tracemalloc
import zipfile

import pandas as pd
import pytest

from qaeval.errors import FileError
from qaeval.formats import limits
from qaeval.formats.files import parquet, workbooks  # noqa: F401 - imported before memory is measured
from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import document_rows, read_answers, read_documents, read_questions, read_summaries
from qaeval.formats.rows import Layout
from tests.formats.building import unzipped, with_shared_text, workbook, zipped

HEADER = b"document,question,answer\n"
BOMB = HEADER + b"\n" * (16 * limits.MB)
BOMBS = {
    "q.csv.gz": lambda: gzip.compress(BOMB, 1),
    "q.csv.xz": lambda: lzma.compress(BOMB, preset=0),
    "q.zip": lambda: zipped({"q.csv": BOMB}),
    "nested.zip.gz": lambda: gzip.compress(zipped({"a.story": BOMB})),
    "q.xlsx": lambda: zipped(unzipped(workbook()) | {"xl/worksheets/sheet1.xml": BOMB}),
    "shared.xlsx": lambda: with_shared_text("x" * 100_000, 200),
    "q.parquet": lambda: pd.DataFrame({"document": "d", "question": "q", "answer": ["x" * 9000] * 2000}).to_parquet(),
    "list.parquet": lambda: pd.DataFrame(
        {"document": "d", "question": "q", "answer": [["x" * 9000] * 2000]}
    ).to_parquet(),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_file_that_unpacks_past_the_limit_is_refused_before_it_is_in_memory(name, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_UNPACKED", 2 * limits.MB)
    upload = Upload(name, BOMBS[name]())
    assert len(upload.content) < limits.MB
    tracemalloc.start()
    with pytest.raises(FileError, match=f"{name}: its content is over the limit of 2 MB"):
        read_questions(upload)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * limits.MB


def test_a_sheet_with_one_far_cell_is_refused():
    content = workbook(edit=lambda book: book.active.cell(1_000_000, 16_000, "x"))
    with pytest.raises(FileError, match="row 1000000: the sheet spans over 20,000,000 cells"):
        read_questions(Upload("q.xlsx", content))


def test_a_workbook_may_declare_no_entities():
    parts = unzipped(workbook())
    parts["xl/styles.xml"] = b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'
    with pytest.raises(FileError, match="declares a document type"):
        read_questions(Upload("q.xlsx", zipped(parts)))


def test_a_zip_that_cannot_be_unpacked_in_bounded_steps_is_refused():
    with pytest.raises(FileError, match="unusual compression"):
        read_questions(Upload("q.zip", zipped({"q.csv": HEADER}, zipfile.ZIP_BZIP2)))


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("LARGEST_FILE", HEADER + b"d,q,a\n" * 20, "the file has"),
        ("MOST_ROWS", HEADER + b"\n" * 101, "over the limit of 100 rows"),
        ("LONGEST_ROW", HEADER + b"," * 101, "line 2 is over the limit of 100 characters"),
    ],
)
def test_a_file_past_a_limit_is_refused(limit, content, message, monkeypatch):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(FileError, match=message):
        read_questions(Upload("q.csv", content))


def test_a_streamed_corpus_may_be_larger_than_a_studys_file_unless_it_is_a_bomb(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_UNPACKED", 100)
    (path := tmp_path / "d.csv").write_text("id,article,highlights\n" + "d,It rained.,Rain\n" * 10)
    assert len(list(document_rows(path))) == 10
    with pytest.raises(FileError, match="over the limit"):
        read_documents(path, layout=Layout(kind="documents"))
    path.write_bytes(gzip.compress(BOMB[: limits.MB]))
    with pytest.raises(FileError, match="over the limit"):
        list(document_rows(path))


@pytest.mark.parametrize(
    ("read", "field", "longest"),
    [
        (read_documents, "article", limits.LONGEST_ARTICLE),
        (read_documents, "highlights", limits.LONGEST_SUMMARY),
        (read_summaries, "summary", limits.LONGEST_SUMMARY),
        (read_questions, "question", limits.LONGEST_ANSWER),
        (read_answers, "answer", limits.LONGEST_ANSWER),
    ],
)
def test_a_text_may_be_as_long_as_its_limit_and_no_longer(read, field, longest):
    row = dict.fromkeys(["id", "article", "highlights", "system", "summary", "question", "answer", "worker"], "x")
    assert read(Upload("f.jsonl", json.dumps(row | {field: "x" * longest}).encode()))
    with pytest.raises(FileError, match=f'row 1: "{field}" has {longest + 1:,} characters; the limit is {longest:,}'):
        read(Upload("f.jsonl", json.dumps(row | {field: "x" * (longest + 1)}).encode()))
