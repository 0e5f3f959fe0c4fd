"""FUZZ_EXAMPLES=N runs that many new examples of each test, in place of a few fixed ones."""

import csv
import gzip
import io
import json
import os
from contextlib import suppress

import pandas as pd
import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds import batches, records
from qaeval.formats.output.writing import Table, csv_lines
from qaeval.formats.rows import Layout
from qaeval.studies.core import access
from qaeval.studies.publishing import exports
from qaeval.studies.transfer import loading
from tests.formats.building import unzipped, with_shared_text, workbook, zipped
from tests.support.factories import load, table

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 0))
ROW = {
    **{"document": "007", "system": "s", "question": "Who, then?", "worker": "w", "answer": 'König "NA"'},
    **{"article": "It rained. We left.", "highlights": "Rain", "summary": '["A.", "B."]', "mark": 0.5},
    **{"submitted_at": "2024-01-02T03:04:05+01:00", "provenance": '{"file": "x"}'},
}
FRAME = pd.DataFrame([ROW] * 2)
SHEET = workbook([list(ROW.values())] * 2, list(ROW), lambda b: b.active.merge_cells("A2:A3"))
SAMPLES = {
    "f.csv": FRAME.to_csv().encode(),
    "f.tsv": FRAME.to_csv(sep="\t").encode("utf-16"),
    "f.json": FRAME.to_json(orient="records", indent=1).encode(),
    "columns.json": FRAME.to_json().encode(),
    "f.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "f.txt": b"one . <q> two .\n<t> three </t>\n",
    "f.csv.gz": gzip.compress(FRAME.to_csv().encode(), mtime=0),
    "f.parquet": FRAME.assign(article=[["A.", "B."]] * 2).to_parquet(),
    "f.zip": zipped({"cnn/stories/a.story": "It rained.\n@highlight\nRain"}),
    "f.xlsx": SHEET,
}
PARTS = [unzipped(SHEET), unzipped(with_shared_text("007", 2))]
PIECES = [*(bytes([byte]) for byte in b"\"'\\,;\t\r\n\0{}[]<>/-09Z\xff"), b"\\ud800", b"1e999", b"99999999", b"null"]
EDITS = st.lists(
    st.tuples(st.integers(0, 65_535), st.integers(0, 3), st.sampled_from(PIECES) | st.binary(max_size=3)), max_size=3
)
TEXT = st.lists(
    st.sampled_from([*"\"',;|\t\r\n =-[]\\\ufeff\u2028.", "<q>", "NA", "007", "1/2", "Mr. A", '["a"]', " n't"])
    | st.characters(codec="utf-8", exclude_characters="\0"),
    max_size=8,
).map("".join)
FILLED = TEXT.filter(str.strip)


def fuzz(examples):
    return settings(
        max_examples=EXAMPLES or examples,
        derandomize=not EXAMPLES,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def edited(content, edits):
    for at, cut, piece in edits:
        at %= len(content) + 1
        content = content[:at] + piece + content[at + cut :]
    return content


def read_or_refuse(upload):
    """Any failure but a clear refusal fails the test, and what is read must be fit to store."""
    mapping = batches.parse_mapping(["document=document", "system=system", "worker=worker", "answer=summary/{n}"])
    for read in (
        records.read_documents,
        records.read_questions,
        records.read_answers,
        lambda source: records.read_summaries(source, layout=Layout(order=lambda: ["a", "b"])),
        lambda source: batches.read_batch(source, mapping, lambda key: ["A?", "B?"]),
    ):
        with suppress(QaevalError):
            assert read(upload)


@pytest.mark.parametrize("name", SAMPLES)
@fuzz(25)
@given(EDITS)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(name, edits):
    read_or_refuse(Upload(name, edited(SAMPLES[name], edits)))


@fuzz(40)
@given(st.sampled_from(PARTS), st.sampled_from(["sheet1", "sharedStrings", "styles", "workbook"]), EDITS)
def test_a_workbook_with_damaged_xml_is_read_or_refused_and_never_crashes(parts, which, edits):
    damaged = {name: edited(content, edits) if which in name else content for name, content in parts.items()}
    read_or_refuse(Upload("f.xlsx", zipped(damaged)))


@fuzz(40)
@given(
    st.dictionaries(
        st.sampled_from(list(ROW)),
        st.recursive(
            st.none() | st.floats() | TEXT, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=4
        ),
        max_size=2,
    )
)
def test_any_json_value_in_any_field_is_read_or_refused_and_never_crashes(values):
    read_or_refuse(Upload("f.jsonl", json.dumps(ROW | values).encode()))


@fuzz(60)
@given(st.lists(TEXT, min_size=1, max_size=3), st.sampled_from(",;\t"), st.sampled_from(["utf-8-sig", "utf-16"]))
def test_an_answer_stays_as_typed_in_any_dialect(answers, delimiter, encoding):
    exported = csv_lines(Table(list(ROW)[:5], [["d", "s", "q", "w", answer] for answer in answers]))
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(csv.reader(exported))
    read = records.read_answers(Upload("a.csv", text.getvalue().encode(encoding)))
    assert [record.answer for record in read] == answers


@pytest.mark.django_db
@fuzz(4)
@given(FILLED, st.lists(FILLED, min_size=1, max_size=3), TEXT)
def test_whatever_a_study_holds_is_exported_and_loads_again_unchanged(name, sentences, answer):
    row = dict.fromkeys(["document", "system", "question", "worker", "source"], name) | {"mark": 0.5}
    row |= dict.fromkeys(["article", "highlights", "summary", "alternatives"], sentences)
    with transaction.atomic():
        for kind in loading.KINDS:
            load("study", kind, [row | {"answer": answer if kind == "answers" else name}])
        study = access.get("study")
        for kind in loading.KINDS:
            exported = Upload(f"{kind}.csv", "".join(exports.as_csv(study, kind)).encode())
            assert loading.load("study", kind, exported).unchanged == 1
            loading.load("copy", kind, exported)
            assert table(access.get("copy"), kind) == table(study, kind)
        transaction.set_rollback(True)
