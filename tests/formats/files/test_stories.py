from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.records import read_documents
from tests.formats.building import zipped


def test_a_zip_of_stories_reads_like_their_folder(tmp_path):
    stories = {
        f"{source}/stories/{source}.1.story": "It rained.\n\n@highlight\n\nRain" for source in ("dailymail", "cnn")
    }
    for name, text in stories.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    archive = Upload("s.zip", zipped(stories | {"README": "x", "__MACOSX/cnn/._a.story": "\0"}))
    documents = [record.document for record in read_documents(archive)]
    assert documents == [record.document for record in read_documents(tmp_path)]
    assert [(d.id, d.source, d.highlights) for d in documents] == [
        (f"{s}.1", s, ("Rain",)) for s in ("cnn", "dailymail")
    ]
