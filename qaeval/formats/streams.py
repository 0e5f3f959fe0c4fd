"""Opening a user's file as bytes or text, without holding it in memory."""

import codecs
import gzip
import io
import lzma
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from qaeval.errors import FileError

_BLOCK = 1 << 20
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


Source = Path | Upload


@contextmanager
def opened(source: Source) -> Iterator[IO[bytes]]:
    """The content, unpacked if it is gzip or xz, as a stream that can be rewound. The path `-` is standard input."""
    with ExitStack() as stack:
        stream: IO[bytes]
        if isinstance(source, Upload):
            stream = io.BytesIO(source.content)
        else:
            try:
                stream = sys.stdin.buffer if str(source) == "-" else stack.enter_context(source.open("rb"))
            except OSError as error:
                raise FileError(str(source), f"{error.strerror}.") from error
        if not stream.seekable():
            pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, stream)
        start = peek(stream, 5)
        unpacker = gzip if start.startswith(b"\x1f\x8b") else lzma if start == b"\xfd7zXZ" else None
        try:
            yield cast(IO[bytes], stack.enter_context(unpacker.open(stream))) if unpacker else stream
        except (gzip.BadGzipFile, EOFError, lzma.LZMAError, zlib.error) as error:
            raise FileError(source.name, f"the compressed file is damaged ({error}).") from error


def peek(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    start = stream.read(size)
    stream.seek(0)
    return start


def as_text(name: str, stream: IO[bytes]) -> IO[str]:
    """The stream in the first encoding that fits all of it, with its line ends as they are."""
    start = peek(stream, 4)
    marked = [encoding for mark, encoding in _BYTE_ORDER_MARKS.items() if start.startswith(mark)][:1]
    # Windows-1252 leaves five bytes undefined, and Latin-1 none.
    for encoding in marked or ("utf-8-sig", "cp1252", "latin-1"):
        if _decodes(stream, encoding):
            return io.TextIOWrapper(stream, encoding, newline="")
    raise FileError(name, f"the file starts as {marked[0].upper()}, but is damaged or cut short.")


def _decodes(stream: IO[bytes], encoding: str) -> bool:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        while block := stream.read(_BLOCK):
            decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeError:
        return False
    finally:
        stream.seek(0)
    return True
