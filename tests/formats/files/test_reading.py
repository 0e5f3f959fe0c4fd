import gzip
import io
import lzma
import tracemalloc

import pandas as pd
import pytest

from qaeval.errors import FileError
from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import document_rows, read_questions
from qaeval.formats.rows import Layout
from tests.formats.building import workbook, zipped

CLEAN = 'document,question,answer\n007,"Who, then?",König\n007,How much?,NA\n'
JSONL = (
    '{"document": "007", "question": "Who, then?", "answer": "König"}\n\n'
    '{"document": "007", "question": "How much?", "answer": "NA"}\n'
)


def parquet():
    buffer = io.BytesIO()
    pd.read_csv(io.StringIO(CLEAN), dtype=str, keep_default_na=False).to_parquet(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.csv", CLEAN.encode()),
        ("q.csv", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("q.csv", CLEAN.replace("\n", "\r").encode("cp1252")),
        ("q.txt", "document\tquestion\tanswer\n007\tWho, then?\tKönig\n007\tHow much?\tNA".encode("utf-16")),
        ("q.csv", "My study\n\nDoc ID; Question ;ANSWER;\n007;Who, then?;König;\n;;\n007;How much?;NA;\n".encode()),
        ("q.csv.gz", gzip.compress(CLEAN.encode())),
        ("q.jsonl.xz", lzma.compress(JSONL.encode())),
        ("q.json", ("[" + JSONL.replace("\n\n", ",") + "]").encode()),
        ("q.parquet", parquet()),
        ("q.parquet.gz", gzip.compress(parquet())),
        ("q.xlsx", workbook([["007", "Who, then?", "König"], ["007", "How much?", "NA"]])),
        ("q.zip", zipped({"export/q.csv": CLEAN, "__MACOSX/export/._q.csv": "x"})),
        ("q.csv", CLEAN.encode("utf-16-le")),
        ("q.csv", CLEAN.encode("utf-16-be")),
        ("q.csv", ("sep=;\n" + CLEAN.replace(",", ";").replace("Who;", "Who,")).encode()),
        ("q.csv", CLEAN.replace(",", ", ").replace(",  ", ", ").encode()),
        ("q.csv", CLEAN.replace("König\n", "König\n\ufeffdocument,question,answer\n").encode()),
        ("q.csv", CLEAN.replace("document,question,answer", "Story ID,Question text,Gold").encode()),
        ("q.json", ('{\n"version": 1, "data": [' + JSONL.replace("\n\n", ",") + "]}").encode()),
        ("q.json", pd.read_json(io.StringIO(JSONL), lines=True, dtype=False).to_json().encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ordinary_file_reads_like_a_clean_one(name, content):
    read = [(record.document, record.question, record.answer) for record in read_questions(Upload(name, content))]
    assert read == [("007", "Who, then?", "König"), ("007", "How much?", "NA")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", b"", "q.csv: there are no rows"),
        ("q.csv", b"document,question,answer\n", "q.csv: there are no rows"),
        ("q.csv", b"document,question\nd,q\n", 'q.csv, row 1: no column "answer"'),
        ("q.csv", b"document,question,answer,Answer\nd,q,a,b\n", "row 1: the column .* twice"),
        ("q.csv", b"document,question,answer\nd,q,a\nd,,a\n", 'q.csv, row 3: "question" is empty'),
        ("q.csv", b"document,question,answer\nd,q,1,500\n", "row 2: 4 cells under 3 columns"),
        ("q.csv", b"document,question,answer\nd,q\n", 'row 2: the row ends before the column "answer"'),
        ("q.csv", b'document,question,answer\nd,q,"open\nd,r,a\n', "row 2: a quotation mark"),
        ("q.csv", b"document,question,answer\nd,q,a\x00\n", r"row 2: .*U\+0000"),
        ("q.jsonl", b'{"document": "d", "question": "q", "answer": "a"}\n{oops', "row 2: not valid JSON"),
        ("q.jsonl", b'{"document": "d", "question": "q", "answer": "\\ud800"}', r"U\+D800"),
        ("q.jsonl", b'{"document": "d", "question": ["q"], "answer": "a"}', "must be text"),
        ("q.json", b"[1]", "row 1: expected an object"),
        ("q.json", b" [ ] ", "there are no rows"),
        ("q.json", b'[{"document": "d", "question": "q", "answer": "a"}, {"doc', "row 2: not valid JSON"),
        ("q.json", b'[{"document": "d", "question": "q", "answer": "a"}', "row 1: not valid JSON"),
        ("q.json", b'[{"document": "d", "question": "q", "answer": "a"}] more', "text follows the end"),
        ("q.csv", CLEAN.encode("utf-16")[:-1], "starts as UTF-16, but is damaged"),
        ("q.csv.xz", lzma.compress(CLEAN.encode())[:-9], "damaged"),
        ("q.xlsx", b"PK\x03\x04", "the zip or workbook is damaged"),
        ("q.xls", b"\xd0\xcf\x11\xe0", "an old Office file.*Save the table as CSV"),
        ("q.ods", zipped({"mimetype": "", "content.xml": ""}), "not an xlsx workbook"),
        ("q.zip", zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "the zip holds 2 files"),
        ("q.csv", b"doc id,story id,question,answer\n1,2,q,a", 'row 1: "document" could be the column "doc id" or'),
        ("q.json", b'{\n"document": "d",\n"question" "q"}', "row 3: not valid JSON"),
        ("q.csv.gz", b"\x1f\x8bxx", "damaged"),
        ("q.parquet", b"PAR1xx", "not a readable parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_row_and_cause(name, content, message):
    with pytest.raises(FileError, match=message):
        read_questions(Upload(name, content))


@pytest.mark.parametrize("name", ["d.jsonl", "d.json", "d.csv", "d.jsonl.gz"])
def test_a_large_file_is_read_as_a_stream(name, tmp_path):
    rows = pd.DataFrame({"id": range(3000), "article": "König opened the mill. " * 400, "highlights": "Mill opens"})
    path = tmp_path / name
    rows.to_csv(path) if "csv" in name else rows.to_json(path, orient="records", lines="jsonl" in name)
    next(document_rows(path))  # Libraries load their tables once, whatever the size of the file.
    tracemalloc.start()
    ids = [row.text("id") for row in document_rows(path)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ids == list(map(str, range(3000)))
    assert peak < 3000 * 9200 / 2


def test_windows_1252_is_read_with_a_warning_since_other_code_pages_look_the_same():
    read_questions(Upload("q.csv", CLEAN.encode("cp1252")), layout := Layout())
    assert "read as Windows-1252" in layout.warnings[0]
