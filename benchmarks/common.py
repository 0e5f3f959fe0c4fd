"""The test split, timing and tables."""

import random
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from qaeval.formats.kinds.records import read_documents
from summarizers import Document

Result = TypeVar("Result")
SOURCES = {"cnn": "CNN", "dailymail": "DailyMail"}


@cache
def _test_split(data: Path) -> list[Document]:
    return [record.document for record in read_documents(data / "cnndm" / "test.jsonl.xz")]


def test_documents(data: Path, source: str = "", count: int | None = None) -> list[Document]:
    """The documents of a source, or of both; with a count, a seeded sample of them."""
    documents = [document for document in _test_split(data) if source in ("", document.source)]
    return random.Random(0).sample(documents, count) if count and count < len(documents) else documents


def timed(function: Callable[[Document], Result], documents: Sequence[Document]) -> tuple[list[Result], float]:
    """The results, and the documents done per second."""
    start = time.perf_counter()
    results = list(map(function, documents))
    return results, len(documents) / (time.perf_counter() - start)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
