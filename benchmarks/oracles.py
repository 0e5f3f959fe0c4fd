from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.common import SOURCES, print_table, test_documents
from benchmarks.systems import measure_all, rouge_cells

_SYSTEMS = ("lead", "oracle-extractive", "oracle-compressive", "oracle-bow")


def run(data: Path, most: int | None) -> None:
    header = ["Source", "System", "ROUGE-1", "ROUGE-2", "ROUGE-L", "Words", "Sentences", "No summary"]
    print_table(header, _rows(data, most))


def _rows(data: Path, most: int | None) -> Iterator[list[str]]:
    for source, name in SOURCES.items():
        documents = test_documents(data, source, most)
        for system in _SYSTEMS:
            measured = measure_all(system, documents)
            lengths = [f"{fmean(row.words for row in measured):.0f}", f"{fmean(row.sentences for row in measured):.1f}"]
            failed = sum(not row.sentences for row in measured)
            yield [f"{name} ({len(documents):,})", f"`{system}`", *rouge_cells(measured), *lengths, str(failed)]
