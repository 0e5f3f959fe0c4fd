"""Opening a user's file as bytes or text, without holding it in memory."""

import codecs
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from qaeval.errors import FileError
from qaeval.formats import limits
from qaeval.formats.limits import Allowance

_BLOCK = 1 << 20
# Windows-1252 leaves five bytes undefined, and Latin-1 none.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "latin-1")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


Source = Path | Upload


@dataclass(frozen=True)
class File:
    """Content that is unpacked, within its allowance, and can be rewound."""

    name: str
    stream: IO[bytes]
    allowance: Allowance

    def peek(self, size: int) -> bytes:
        self.stream.seek(0)
        start = self.stream.read(size)
        self.stream.seek(0)
        return start

    def blocks(self) -> Iterator[bytes]:
        self.stream.seek(0)
        return iter(lambda: self.stream.read(_BLOCK), b"")

    @property
    def suffix(self) -> str:
        """In lower case, and without that of the compression."""
        return Path(re.sub(r"\.(gz|xz)$", "", self.name.lower())).suffix


@contextmanager
def opened(source: Source, *, streamed: bool = True) -> Iterator[File]:
    """gzip and xz are unpacked into a temporary file. The path `-` is standard input."""
    with ExitStack() as stack:
        stream: IO[bytes]
        if isinstance(source, Upload):
            limits.check_size(source.name, len(source.content))
            stream, streamed = io.BytesIO(source.content), False
        else:
            try:
                stream = sys.stdin.buffer if str(source) == "-" else stack.enter_context(source.open("rb"))
            except OSError as error:
                raise FileError(str(source), f"{error.strerror}.") from error
        if not stream.seekable():
            pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, stream)
        size = stream.seek(0, io.SEEK_END)
        file = File(source.name, stream, Allowance.of(source.name, size, streamed=streamed))
        file.allowance.check_size(size)
        start = file.peek(5)
        if unpacker := gzip if start.startswith(b"\x1f\x8b") else lzma if start == b"\xfd7zXZ" else None:
            try:
                file = stack.enter_context(unpacked(file.name, unpacker.open(stream), file.allowance))
            except (gzip.BadGzipFile, EOFError, lzma.LZMAError, zlib.error) as error:
                raise FileError(source.name, f"the compressed file is damaged ({error}).") from error
        yield file


@contextmanager
def unpacked(name: str, packed: IO[bytes], allowance: Allowance) -> Iterator[File]:
    with packed, tempfile.TemporaryFile() as copy:
        while block := packed.read(_BLOCK):
            copy.write(block)
            allowance.check_size(copy.tell())
        yield File(name, copy, allowance)


def as_text(file: File) -> io.TextIOWrapper:
    """The file as text, with its line ends as they are. It is refused here if any part can't be decoded."""
    import chardet  # Slow to import.

    # A corpus may not fit in memory, and its first accent may come late.
    sample = b"".join(islice((block for at, block in enumerate(file.blocks()) if not (at and block.isascii())), 3))
    found = chardet.detect(sample, max_bytes=3 * _BLOCK, include_encodings=_ENCODINGS, prefer_superset=True)
    encoding, line = (found["encoding"] or "utf-8").lower(), 1  # It names none for text with many control characters.
    try:
        for text in codecs.iterdecode(file.blocks(), encoding):
            line += text.count("\n")
    except UnicodeDecodeError as error:
        line += error.object[: error.start].count(b"\n")
        cause = f"the file starts as {encoding.upper()}, but is damaged in line {line}. Save it again as UTF-8."
        raise FileError(file.name, cause) from error
    file.stream.seek(0)
    return io.TextIOWrapper(file.stream, encoding, newline="")


def lines(name: str, text: IO[str]) -> Iterator[str]:
    """The lines from the start, none of which is read past the limit."""
    text.seek(0)
    for number, line in enumerate(iter(lambda: text.readline(limits.LONGEST_ROW + 1), ""), 1):
        if len(line) > limits.LONGEST_ROW:
            raise FileError(name, f"line {number} is over the limit of {limits.LONGEST_ROW:,} characters.")
        yield line
