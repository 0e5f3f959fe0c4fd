from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import read_questions


def test_a_tsv_that_was_joined_with_tabs_keeps_its_quotation_marks():
    content = b'document\tquestion\tanswer\nd\t"Jaws" is what?\t"a film\nd\tWho?\tAda"\n'
    read = [(record.question, record.answer) for record in read_questions(Upload("q.tsv", content))]
    assert read == [('"Jaws" is what?', '"a film'), ("Who?", 'Ada"')]
