from datetime import UTC, date, datetime, time

import pytest

from qaeval.errors import FileError
from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import read_answers, read_questions
from qaeval.formats.rows import Layout
from tests.formats.building import with_shared_text, workbook


def answer_in(value, number_format=None, layout=None):
    def edit(book):
        book.active["C2"].number_format = number_format or book.active["C2"].number_format

    return read_questions(Upload("q.xlsx", workbook([["d", "Q?", value]], edit=edit)), layout)[0].answer


@pytest.mark.parametrize(
    ("value", "number_format", "typed"),
    [
        *((text, None, text) for text in ("NA", "None", "007", "1/2", "11th", "#N/A")),
        (2015, None, "2015"),
        (123456789012345, None, "123456789012345"),
        (0.1 + 0.2, None, "0.3"),
        (1500, "#,##0", "1500"),
        (7, "000", "007"),
        (0.07, "0%", "7%"),
        (0.5, "# ?/?", "1/2"),
        (5, '"£"#,##0', "£5"),
        (5, "#,##0 [$€-407]", "5 €"),
        (5, "#,##0\\ _€", "5"),
        (True, None, "TRUE"),
        (time(9, 30), "h:mm", "9:30"),
    ],
)
def test_a_cell_reads_as_it_was_typed(value, number_format, typed):
    assert answer_in(value, number_format) == typed


def test_a_whole_date_is_read_as_iso_with_a_warning():
    assert answer_in(date(2015, 4, 3), "d-mmm-yy", layout := Layout()) == "2015-04-03"
    assert "1 date in place of text, read as 2015-04-03 in row 2" in layout.warnings[0]


@pytest.mark.parametrize(
    ("value", "number_format", "cause"),
    [
        (date(2024, 1, 2), "d-mmm", "was turned into the date 2024-01-02"),
        (date(2015, 5, 1), "mmm-yy", "was turned into the date 2015-05-01"),
        (1234567890123456789, None, "is the number .* only 15 digits"),
        ("#NAME?", None, r"holds the error #NAME\?"),
        ("=1+1", None, "is a formula with no result"),
    ],
)
def test_a_cell_that_lost_what_was_typed_is_refused_unless_its_column_is_not_read(value, number_format, cause):
    with pytest.raises(FileError, match=f'q.xlsx, row 2: "answer" {cause}'):
        answer_in(value, number_format)
    assert answer_in(value, number_format, Layout({"answer": "question"})) == "Q?"


def test_ids_marks_flags_and_times_survive_being_numbers():
    header = ["document", "system", "question", "worker", "answer", "mark", "counted", "submitted_at"]
    content = workbook([[12, "s", "q", 1001, None, 0.5, False, datetime(2024, 1, 2, 3, 4)]], header)
    record = read_answers(Upload("a.xlsx", content), layout := Layout())[0]
    assert (record.document, record.worker, record.answer, record.mark, record.counted) == (
        "12",
        "1001",
        "",
        0.5,
        False,
    )
    assert (record.submitted_at, layout.warnings) == (datetime(2024, 1, 2, 3, 4, tzinfo=UTC), [])


def test_a_table_is_found_under_titles_and_a_merged_id_counts_for_each_of_its_rows():
    rows = [[], [None, "Document", "Question", "Answer"], [None, "d", "A?", "a", "a note"], [None, None, "B?", "b"]]
    content = workbook(rows, ["My study"], lambda book: book.active.merge_cells("B4:B5"))
    read = [
        (record.place.row, record.document, record.question) for record in read_questions(Upload("q.xlsx", content))
    ]
    assert read == [(4, "d", "A?"), (5, "d", "B?")]


def test_of_several_sheets_the_one_that_fits_or_is_named_so_is_read():
    def sheets(*names):
        def edit(book):
            for name in names:
                sheet = book.create_sheet(name)
                sheet.append(["document", "question", "answer"])
                sheet.append(["d", "Q?", name])

        return Upload("q.xlsx", workbook(header=["Read me first"], edit=edit))

    assert read_questions(sheets("Mine"))[0].answer == "Mine"
    assert read_questions(sheets("Answers", "Questions"), Layout(kind="questions"))[0].answer == "Questions"
    with pytest.raises(
        FileError, match=r'several sheets have these columns: "A", "B"\. Name the right one "questions"'
    ):
        read_questions(sheets("A", "B"), Layout(kind="questions"))


def test_shared_texts_are_read():
    assert [record.answer for record in read_questions(Upload("q.xlsx", with_shared_text("007", 2)))] == ["007"] * 2
