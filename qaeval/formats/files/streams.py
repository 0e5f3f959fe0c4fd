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
from pathlib import Path
from typing import IO

from qaeval.errors import FileError
from qaeval.formats import limits
from qaeval.formats.limits import Allowance

_BLOCK = 1 << 20
# Without a byte-order mark, UTF-16 shows in the zero halves of its first characters.
_WIDE_STARTS = {
    rb"\xff\xfe\0\0|\0\0\xfe\xff": "utf-32",
    rb"\xff\xfe|\xfe\xff": "utf-16",
    rb"([^\0]\0){2}": "utf-16-le",
    rb"(\0[^\0]){2}": "utf-16-be",
}
# A byte-order mark, curly punctuation or an accented letter. Windows-1252 text has no such runs of bytes.
_SIGN_OF_UTF8 = re.compile(rb"\xef\xbb\xbf|\xe2\x80[\x80-\xbf]|[\xc2\xc3][\xa0-\xbf]")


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
    """The file in the encoding that fits all of it, with its line ends as they are."""
    encoding = _encoding(file)
    file.stream.seek(0)
    return io.TextIOWrapper(file.stream, encoding, newline="")


def lines(name: str, text: IO[str]) -> Iterator[str]:
    """The lines from the start, none of which is read past the limit."""
    text.seek(0)
    for number, line in enumerate(iter(lambda: text.readline(limits.LONGEST_ROW + 1), ""), 1):
        if len(line) > limits.LONGEST_ROW:
            raise FileError(name, f"line {number} is over the limit of {limits.LONGEST_ROW:,} characters.")
        yield line


def _encoding(file: File) -> str:
    start = file.peek(4)
    if wide := next((encoding for sign, encoding in _WIDE_STARTS.items() if re.match(sign, start)), None):
        if _undecodable_line(file, wide):
            raise FileError(file.name, f"the file starts as {wide.upper()}, but is damaged or cut short.")
        return wide
    if not (line := _undecodable_line(file, "utf-8")):
        return "utf-8-sig"
    if any(map(_SIGN_OF_UTF8.search, file.blocks())) and b"\0" not in file.peek(_BLOCK):
        raise FileError(file.name, f"the file is UTF-8, but line {line} is not. Mend that line, and save it as UTF-8.")
    # Windows-1252 leaves five bytes undefined, and Latin-1 none.
    return "latin-1" if _undecodable_line(file, "cp1252") else "cp1252"


def _undecodable_line(file: File, encoding: str) -> int | None:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for block in file.blocks():
            line += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        return line + (error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0)
    return None
