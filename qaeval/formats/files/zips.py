"""Opening a zip, which a workbook is too."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from qaeval.errors import FileError
from qaeval.formats.files.streams import File


@contextmanager
def opened(file: File) -> Iterator[ZipFile]:
    """No member is read past the size that it declares, so those sizes are what is checked."""
    try:
        with ZipFile(file.stream) as archive:
            file.allowance.check_rows(len(archive.infolist()))
            file.allowance.check_size(sum(member.file_size for member in archive.infolist()))
            for member in archive.infolist():
                # zipfile unpacks the other methods in steps of unbounded size.
                if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise FileError(
                        file.name, "the zip has a password or an unusual compression. Zip it again plainly."
                    )
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError) as error:
        raise FileError(file.name, f"the zip or workbook is damaged ({error}).") from error


def visible(archive: ZipFile) -> list[ZipInfo]:
    """The files in the order that a folder's would have, less the hidden ones that macOS adds."""
    paths = [(PurePosixPath(member.filename.replace("\\", "/")), member) for member in archive.infolist()]
    return [
        member
        for path, member in sorted(paths, key=lambda pair: pair[0])
        if not member.filename.endswith(("/", "\\")) and not path.name.startswith(".") and "__MACOSX" not in path.parts
    ]
