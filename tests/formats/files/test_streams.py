import gzip

import pytest

from qaeval.errors import FileError
from qaeval.formats import limits
from qaeval.formats.files import streams
from qaeval.formats.files.streams import Upload
from qaeval.formats.kinds.records import read_questions
from qaeval.formats.rows import Layout

HEADER = "document,question,answer\n"
PLAIN = "d,Who opened the mill?,Ada Byron\n" * (limits.MB // 32)


def text_of(content):
    with streams.opened(Upload("f.csv", content)) as file:
        return streams.as_text(file).read()


@pytest.mark.parametrize("end", ["", "\n"], ids=["odd", "even"])
@pytest.mark.parametrize(
    "text", ["é", "König", "café", "£5", "It’s “so”", "ÀÉÎÕÜ", "§¶†‡•‰", '<meta charset="iso-8859-1"> It’s']
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_few_letters_are_enough_to_tell_the_encoding(text, end, encoding):
    assert text_of((text + end).encode(encoding)) == text + end


@pytest.mark.parametrize("answer", ["plain", "你好世界", "Привет", "مرحبا", "👍🏽🎉", "$%^&*#@!", "\x1b[32mAda\x1b[0m"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_any_script_is_read_in_any_form_of_unicode(answer, encoding):
    text = f"{HEADER}d,Who opened the mill?,{answer}\n"
    assert text_of(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("at", [limits.MB - 1, 4 * limits.MB - 1])
def test_an_accent_may_come_late_in_a_large_packed_file(encoding, at):
    text = (PLAIN * 4)[:at] + "é"
    assert text_of(gzip.compress(text.encode(encoding), 1))[at - 5 :] == text[at - 5 :]


@pytest.mark.parametrize("shift", ["", "a", "ab"])
def test_a_large_file_is_utf_8_wherever_its_characters_fall(shift):
    assert set(text_of((shift + "你" * (limits.MB + 9)).encode())) == {*shift, "你"}


def test_a_byte_that_windows_1252_lacks_is_kept():
    assert text_of(HEADER.encode() + b"d,Who?,gar\x8don\n").endswith("gar\x8don\n")


def test_a_large_file_that_stops_being_utf_8_is_refused_with_its_line():
    start = ("é" + PLAIN) * 3
    line = start.count("\n") + 1
    with pytest.raises(FileError, match=f"f.csv: the file starts as UTF-8, but is damaged in line {line}\\."):
        text_of(start.encode() + "Où?".encode("cp1252"))


@pytest.mark.parametrize(
    ("row", "warned"),
    [(b"d,Who?,Ada", False), ("d,Où?,x".encode(), False), ("d,Où?,x\n".encode() + "d,Où?,y".encode("cp1252"), True)],
)
def test_only_a_file_that_is_not_utf_8_throughout_gets_a_warning(row, warned):
    read_questions(Upload("q.csv", HEADER.encode() + row), layout := Layout())
    assert bool(layout.warnings) == warned
