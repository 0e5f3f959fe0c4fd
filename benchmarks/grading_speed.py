"""The graders' speeds. `python -m benchmarks.grading_speed` prints them without the rest of `grading`."""

import time
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks import grading_data
from benchmarks.common import print_table
from benchmarks.grading_data import TEST, Judged, as_judged
from benchmarks.grading_fit import kappa
from qaeval.grading import pretrained
from qaeval.grading.grader import Grader

_ANSWERS = 200
_BATCH = 50
"""As a study hands them over."""
_HEADER = ["Grader", "Answers a second", "Times the first", "A second of CPU time", "Times the first", "Kappa"]


def run(data: Path, most: int | None) -> None:
    rows = grading_data.read(data, [TEST], None, most or _ANSWERS)[TEST]
    print_table(_HEADER, _table(rows))


def _graders() -> Iterator[Grader]:
    """The baseline, which is the large model, comes first."""
    for name in (pretrained.LARGE, pretrained.SMALL):
        try:
            yield Grader(pretrained.load([name]))
        except pretrained.Unavailable as why:
            print(f"{name} is not measured, because {why}.")
    yield Grader()


def _table(rows: Sequence[Judged]) -> Iterator[list[object]]:
    items, human, baseline = [row.item for row in rows], np.array([row.human for row in rows]), None
    for marker in _graders():
        marker.grade(items[:10])  # The first use reads the weights from disk.
        began = _clocks()
        found = [each for start in range(0, len(items), _BATCH) for each in marker.grade(items[start : start + _BATCH])]
        speeds = len(items) / (_clocks() - began)
        baseline = speeds if baseline is None else baseline
        figures = (f"{figure:,.1f}" for pair in zip(speeds, speeds / baseline, strict=True) for figure in pair)
        yield [marker.name, *figures, f"{kappa(human, as_judged(human, np.array([each.mark for each in found]))):.3f}"]


def _clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])


if __name__ == "__main__":
    parser = ArgumentParser("python -m benchmarks.grading_speed", description="Prints a Markdown table.")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="see docs/figures.md")
    parser.add_argument("--answers", type=int, metavar="N", help=f"a sample of {TEST}; default: {_ANSWERS}")
    arguments = parser.parse_args()
    run(arguments.data, arguments.answers)
