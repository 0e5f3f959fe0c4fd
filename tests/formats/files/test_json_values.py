import io

import pytest

from qaeval.formats.files import json_values
from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import read_answers

ROW = '{"document": "d", "system": "s", "question": "q", "worker": "w", "answer": %s}'


@pytest.mark.parametrize("shape", ["%s", "[%s]"])
@pytest.mark.parametrize(
    ("value", "typed"), [("1e3", "1e3"), ("1.10", "1.10"), ("-0", "-0"), ("0.0000001", "0.0000001"), ("NaN", "")]
)
def test_a_number_stays_as_typed_and_nan_is_empty(shape, value, typed):
    assert read_answers(Upload("a.json", (shape % ROW % value).encode()))[0].answer == typed


class Trickle(io.StringIO):
    def read(self, size=-1):
        return super().read(1)


def test_a_list_reads_the_same_wherever_its_text_is_cut():
    text = Trickle(' [ {"a": "], "} ,\n  {"b": [1, {}]}  ]\n')
    assert list(json_values.items("f.json", text)) == [(1, {"a": "], "}), (2, {"b": ["1", {}]})]
