"""The sets of answers that people judged, and the evidence on each answer."""

import json
import random
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from qaeval import home
from qaeval.corpus import grading
from qaeval.formats.files.reading import read_rows
from qaeval.grading import evidence, pretrained
from qaeval.grading.evidence import Evidence
from qaeval.grading.grader import Item, Suggestion, examine
from qaeval.grading.normalise import loosely

TEST = "qaeval-tac2008"
SETS: dict[str, int | None] = {
    TEST: None,
    "nq301": None,
    "evouna-nq-short": None,
    "evouna-tq-short": None,
    "sas-squad": None,
    "chen2019-narrativeqa": None,
    "chen2019-mcscript": None,
    "efficientqa.test": 600,
    "beetle.test-unseen-questions": 200,
    "beetle.train": 200,
}
"""The size of each set's seeded sample, where the whole would cost too much time in the models."""
_CHUNK = 256


@dataclass(frozen=True)
class Judged:
    item: Item
    question: str
    """Normalised, to find it in other sets."""
    human: float
    found: Suggestion | Evidence


Sets = dict[str, list[Judged]]


def read(data: Path, names: Iterable[str], scorer: pretrained.Scorer | None, most: int | None = None) -> Sets:
    columns = replace(grading.COLUMNS, required=(*grading.COLUMNS.required, "human"))
    sets = {}
    for name in names:
        rows = list(read_rows(data / "grading" / f"{name}.jsonl.xz", columns))
        size = min(filter(None, (len(rows), SETS[name], most)))
        chosen = rows if size == len(rows) else random.Random(0).sample(rows, size)
        sets[name] = [_judged(grading.item(row), float(row.text("human"))) for row in chosen]
        if scorer:
            evidence.add_models([row.found for row in sets[name] if isinstance(row.found, Evidence)], scorer)
    return sets


def _judged(item: Item, human: float) -> Judged:
    return Judged(item, loosely(item.question), human, examine(item))


def is_three_way(rows: Sequence[Judged]) -> bool:
    return any(row.human == 0.5 for row in rows)


def as_judged(human: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """On a two-way set, 0.5 counts as not correct."""
    return marks if (human == 0.5).any() else np.floor(marks)


class CachedScorer:
    """Keeps the models' outputs under QAEVAL_HOME, so that a run can be stopped, resumed and repeated."""

    def __init__(self, name: str) -> None:
        self.name, self._models = name, pretrained.load([name])
        self.revisions = pretrained.revisions(name)
        self._path = home.directory("benchmarks") / "grading.sqlite3"

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return self._cached(pretrained.SIMILARITY, self._models.embed, texts)

    def entail(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        return self._cached(self.name, self._models.entail, pairs)

    def _cached(self, model: str, function: Callable[[Any], np.ndarray], inputs: Sequence[Any]) -> np.ndarray:
        by_key = {json.dumps([model, self.revisions[model], each]): each for each in inputs}
        with closing(sqlite3.connect(self._path, timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS outputs (key TEXT PRIMARY KEY, value BLOB)")
            known = {key: value for key, value in cache.execute("SELECT * FROM outputs") if key in by_key}
            new = sorted(by_key.keys() - known.keys(), key=len)
            for start in tqdm(range(0, len(new), _CHUNK), desc=model, leave=False, disable=None):
                keys = new[start : start + _CHUNK]
                outputs = function([by_key[key] for key in keys]).astype(np.float32)
                made = dict(zip(keys, (output.tobytes() for output in outputs), strict=True))
                with cache:
                    cache.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", made.items())
                known |= made
        return np.array([np.frombuffer(known[key], np.float32) for key in by_key])
