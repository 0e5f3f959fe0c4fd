import pytest

from qaeval.formats import cells
from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import read_answers
from qaeval.formats.output.writing import Table, csv_lines


@pytest.mark.parametrize("text", ["=1+1", "+1", "-5", "@SUM(A1)", " =1", "\t=1", "\r=1", "'=1", "''-1"])
def test_a_formula_is_escaped_and_comes_back_as_typed(text):
    table = Table(["document", "system", "question", "worker", "answer"], [["d", "s", "q", "w", text]])
    assert cells.escape(text) == "'" + text
    assert read_answers(Upload("a.csv", "".join(csv_lines(table)).encode()))[0].answer == text


def test_numbers_and_plain_text_are_not_escaped():
    assert list(csv_lines(Table("abc", [[-0.5, "'tis", "4-1"]])))[1] == "-0.5,'tis,4-1\n"
