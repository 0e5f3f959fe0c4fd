"""A server that a lab shares, with a study 50 times the size of the paper's."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import lab_waits
from benchmarks.common import print_table
from benchmarks.load_qaeval import Qaeval

PAPER, SYSTEMS = 20, 4
LONGEST_WAIT, MOST_TIMES = 2.0, 3.0


def run(data: Path, documents: int | None) -> None:
    documents = documents or 50 * PAPER
    print(f"{documents:,} documents x {SYSTEMS} systems x 5 workers x 4 questions, on SQLite.\n")
    waits = lab_waits.measure(documents, SYSTEMS)
    idle = waits[0].longest
    print_table(
        ["While a researcher does this", "It takes, s", "Submits", "Failed", "Longest, s", "Against nothing"],
        (
            [w.action, f"{w.seconds:.1f}", w.submits, w.failed, f"{w.longest:.2f}", f"{w.longest / idle:.1f}"]
            for w in waits
        ),
    )
    longest, failed = max(wait.longest for wait in waits), sum(wait.failed for wait in waits)
    _verdict(f"no submit waits over {LONGEST_WAIT:g} s", longest <= LONGEST_WAIT and not failed, f"{longest:.2f} s")
    small, large = _costs(PAPER), _costs(documents)
    print_table(
        ["Page", f"CPU ms, {PAPER} documents", f"{documents:,} documents", "Ratio"],
        ([page, f"{small[page]:.0f}", f"{large[page]:.0f}", f"{large[page] / small[page]:.1f}"] for page in small),
    )
    worst = max(large[page] / small[page] for page in small)
    _verdict(f"no page costs over {MOST_TIMES:g} times as much", worst <= MOST_TIMES, f"{worst:.1f} times")


def _costs(documents: int) -> dict[str, float]:
    """Each size has a database of its own, so that the small one pays for none of the large one's rows."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "benchmarks.lab_pages", str(documents), str(SYSTEMS)]
        done = subprocess.run(command, env=Qaeval(Path(folder)).environment, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def _verdict(target: str, met: bool, figure: str) -> None:
    print(f"\nTarget: {target}. {'Met' if met else 'MISSED'}, with {figure} at most.\n")
