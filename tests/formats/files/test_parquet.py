import pandas as pd
import pytest

from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import read_answers, read_documents


def test_parquets_numbers_and_gaps_read_as_they_were_typed():
    frame = pd.DataFrame({"document": [7.0], "system": "s", "question": "q", "worker": 12, "answer": float("nan")})
    record = read_answers(Upload("a.parquet", frame.assign(mark=0.5, counted=0.0).to_parquet()))[0]
    assert (record.document, record.worker, record.answer, record.mark, record.counted) == ("7", "12", "", 0.5, False)


@pytest.mark.parametrize("options", [{}, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}])
def test_a_parquet_list_is_a_list_of_sentences(options):
    content = pd.DataFrame({"id": "d", "article": [["One. Two.", "Three"]], "highlights": "x"}).to_parquet(**options)
    assert read_documents(Upload("d.parquet", content))[0].document.sentences == ("One. Two.", "Three")
