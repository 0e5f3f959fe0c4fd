import pytest

from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import read_documents


@pytest.mark.parametrize(
    "header",
    ["id,text,gold", "document,text,reference", "Doc ID,document,summary", "id,article,Gold Summary,summary,text"],
)
def test_the_usual_other_names_for_a_documents_columns_are_understood(header):
    document = read_documents(Upload("d.csv", f"{header}\n7,It rained.,Rain".encode()))[0].document
    assert (document.id, document.sentences, document.highlights) == ("7", ("It rained.",), ("Rain",))
