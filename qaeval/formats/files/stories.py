"""The .story files of CNN/DailyMail: an article, and then each highlight after "@highlight"."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath, PurePosixPath
from zipfile import ZipFile, ZipInfo

from qaeval.errors import FileError
from qaeval.formats import limits
from qaeval.formats.files import streams
from qaeval.formats.files.streams import File
from qaeval.formats.rows import Layout, Place, Row


def story_files(folder: Path) -> list[Path]:
    """The .story files anywhere under a folder, less the hidden ones that macOS adds."""
    files = sorted(path for path in folder.rglob("*.story") if not path.name.startswith("."))
    if not files:
        raise FileError(str(folder), "this folder holds no .story files.")
    return files


def in_folder(folder: Path, layout: Layout) -> Iterator[Row]:
    paths = story_files(folder)
    if not layout.streamed:
        limits.Allowance.of(folder.name, 0, streamed=False).check_size(sum(path.stat().st_size for path in paths))
    for path in paths:
        with streams.opened(path, streamed=False) as file:
            yield row(file, layout, path.resolve())


def in_zip(file: File, archive: ZipFile, members: Sequence[ZipInfo], layout: Layout) -> Iterator[Row]:
    for member in members:
        path = PurePosixPath(member.filename.replace("\\", "/"))
        with archive.open(member) as stream:
            content = io.BytesIO(stream.read(4 * limits.LONGEST_ROW))
        yield row(File(f"{file.name}/{path}", content, file.allowance), layout, path)


def row(file: File, layout: Layout, path: PurePath) -> Row:
    article, *highlights = streams.as_text(file).read(limits.LONGEST_ROW).split("@highlight")
    story = {
        "id": path.name[: path.name.lower().rindex(".story")],
        "article": article,
        "highlights": [" ".join(part.split()) for part in highlights],
        # The corpus unpacks into cnn/stories and dailymail/stories.
        "source": next((part for part in path.parts[-3:-1] if part in ("cnn", "dailymail")), ""),
    }
    found = layout.found or layout.match(list(story), file.name, None)
    return Row(Place(file.name), {ours: story[theirs] for ours, theirs in found.items()})
