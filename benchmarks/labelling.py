"""Linux only: memory is read from /proc."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from benchmarks.common import print_table, test_documents

_RUNS = [("oracle-extractive", 2000), ("oracle-extractive", 20_000), ("oracle-compressive", 500)]


def run(data: Path, most: int | None) -> None:
    documents, rows = test_documents(data, count=most or 5000), []
    for system, count in _RUNS:
        count = count * len(documents) // 5000 or 1
        with tempfile.TemporaryDirectory() as folder:
            corpus = Path(folder, "corpus.jsonl")
            with corpus.open("w") as file:
                for number, d in enumerate(islice(cycle(documents), count)):
                    row = {"id": number, "article": "\n".join(d.sentences), "highlights": d.highlights}
                    print(json.dumps(row | {"source": d.source}), file=file)
            seconds, peak = _watch([sys.executable, "-m", "qaeval", "label", str(corpus), "--system", system])
        rows.append([f"`{system}`", f"{count:,}", f"{count / seconds:.0f}", f"{peak / 1024:.0f}"])
    print_table(["System", "Documents", "docs/s, start-up included", "Peak MB, all processes"], rows)
    print(f"\nTen times the documents take {float(rows[1][3]) / float(rows[0][3]):.2f} times the memory.")


def _watch(command: list[str]) -> tuple[float, int]:
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _kilobytes(process.pid))
            time.sleep(0.25)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak


def _kilobytes(pid: int) -> int:
    """The proportional set size of a process and its descendants, which counts a shared page once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return own + sum(_kilobytes(int(child)) for path in lists for child in path.read_text().split())
    return 0
