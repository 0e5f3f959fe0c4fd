import pytest

from qaeval.errors import FileError
from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import read_answers, read_documents


def test_a_list_of_sentences_is_taken_as_it_is_and_text_is_split():
    content = (
        b'{"id": 1.10, "article": ["One. Two.", "Three"], "highlights": "A. Bee came. C went.", "source": "Daily Mail"}'
    )
    document = read_documents(Upload("d.jsonl", content))[0].document
    assert (document.id, document.sentences, document.source) == ("1.10", ("One. Two.", "Three"), "dailymail")
    assert document.highlights[-1] == "C went."


def test_marks_take_a_decimal_comma_and_only_three_values():
    header = "document;system;question;worker;answer;mark\n"
    assert read_answers(Upload("a.csv", f"{header}d;s;q;w;a;0,5".encode()))[0].mark == 0.5
    with pytest.raises(FileError, match=r'row 2: "mark" is "0\.7"'):
        read_answers(Upload("a.csv", f"{header}d;s;q;w;a;0.7".encode()))
