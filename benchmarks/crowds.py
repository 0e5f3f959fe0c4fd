"""False positives and power where workers differ in which system suits them, beside statsmodels' two-way clustering."""

from itertools import product
from math import sqrt
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm

from benchmarks.common import print_table
from benchmarks.invented_answers import World
from qaeval.analysis.estimates import Estimator
from qaeval.analysis.sample import Sample

STUDIES = 2000
DESIGNS = [(20, 10), (20, 50), (20, 200), (100, 10), (100, 50), (100, 500), (500, 10), (500, 50), (500, 500)]
"""Documents and people. Two systems have 5 workers a summary, so 20 documents have work for 200 at most."""
LIKINGS = (0.0, 0.35, 0.5)


def two_way(answers: pd.DataFrame) -> float:
    """The p-value, on the t distribution with one degree of freedom less than the fewer clusters."""
    clusters = np.stack([pd.factorize(answers[name])[0] for name in ("document", "worker")], axis=1)
    model = sm.OLS(answers["mark"].to_numpy(), sm.add_constant(1.0 * (answers["system"] == "s1").to_numpy()))
    with np.errstate(invalid="ignore"):  # Its variance may be negative.
        return float(model.fit(cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True).pvalues[1])


def rejections(documents: int, people: int, liking: float, gap: float, studies: int, seed: int = 7) -> list[float]:
    """How often each test finds a difference: ours, and then statsmodels'."""
    chance, world, found = np.random.default_rng([seed, documents, people]), World(liking=liking), []
    for _ in range(studies):
        answers = world.answers(chance, [gap / 2, -gap / 2], "balanced", documents, people=people)
        found.append((Estimator(Sample(answers)).difference("s0", "s1").p < 0.05, two_way(answers) < 0.05))
    return list(np.mean(found, axis=0))


def run(data: Path, documents: int | None) -> None:
    studies, rows = documents or STUDIES, []
    for (size, people), liking in product(DESIGNS, LIKINGS):
        gap = 2.5 * sqrt(2.2 / size + 2 * liking**2 / people)  # For a power of 60 to 70%.
        rates = (*rejections(size, people, liking, 0, studies), *rejections(size, people, liking, gap, studies // 2))
        rows.append([str(size), str(people), f"{liking:g}", *(f"{rate:.1%}" for rate in rates)])
    print(f"{studies:,} studies a row for false positives, and half as many for power.\n")
    print_table(["Documents", "People", "Deviation", "False positives", "statsmodels", "Power", "statsmodels"], rows)
