import pytest

from qaeval.errors import FileError
from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.sentences import read_pairs


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"tokens": "Ada won", "keep": [1, 1]}', '"tokens" must be a list'),
        ('{"tokens": ["Ada", null], "keep": [1, 1]}', "a list of texts"),
        ('{"tokens": ["Ada", "won"], "keep": [1]}', "1 labels for 2 tokens"),
        ('{"tokens": ["Ada"], "keep": [2]}', "only 1 and 0"),
    ],
)
def test_a_bad_compression_pair_is_refused_with_its_row(content, message):
    with pytest.raises(FileError, match=f"p.jsonl, row 2: .*{message}"):
        read_pairs(Upload("p.jsonl", f'{{"tokens": ["a"], "keep": [1]}}\n{content}'.encode()))
