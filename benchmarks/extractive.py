from pathlib import Path

from benchmarks import baselines
from benchmarks.common import SOURCES, print_table, test_documents, timed
from oracles.extractive import POOL_SIZE, best_extracts
from summarizers import Document, Settings
from summarizers.rouge import stems

_DOCUMENTS = {"cnn": 60, "dailymail": 20}
"""As many as the obvious loop does in about a minute."""


def run(data: Path, most: int | None) -> None:
    header = ["Source", "Documents", "Same best score", "Obvious loop, docs/s", "qaeval, docs/s", "Ratio"]
    print_table(
        header,
        (_row(name, test_documents(data, source, most or _DOCUMENTS[source])) for source, name in SOURCES.items()),
    )


def _row(name: str, documents: list[Document]) -> list[object]:
    """Both run on one core, on the same documents. qaeval starts with no word stemmed."""
    best_extracts(documents[0])
    stems.stem.cache_clear()
    ours, fast = timed(lambda document: best_extracts(document)[0].score, documents)
    theirs, slow = timed(_obvious_best, documents)
    same = sum(abs(a - b) < 1e-9 for a, b in zip(ours, theirs, strict=True))
    return [name, len(documents), same, f"{slow:.2f}", f"{fast:.0f}", f"{fast / slow:,.0f}"]


def _obvious_best(document: Document) -> float:
    return max(baselines.extract_scores(document, POOL_SIZE, Settings().sentences_for(document)).values())
