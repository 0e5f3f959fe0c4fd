"""The score table and its tests for a large study, through the real commands."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import print_table
from benchmarks.invented_answers import World
from benchmarks.processes import watch

_BASELINE = "answers"


def run(data: Path, documents: int | None) -> None:
    answers = World().answers(np.random.default_rng(0), list(np.linspace(-1, 1, 10)), "uneven", documents or 1000)
    answers = answers.assign(question="Question " + answers["question"].astype(str), answer=answers["mark"].astype(str))
    keys = answers[["document"]].drop_duplicates().rename(columns={"document": "id"})
    files = {
        "documents": keys.assign(article="Article " + keys["id"].astype(str), highlights="Its gist."),
        "questions": answers[["document", "question"]].drop_duplicates().assign(answer="Its answer"),
        "summaries": answers[["document", "system"]].drop_duplicates().assign(summary="Its gist, in some more words."),
        "answers": answers,
    }
    with tempfile.TemporaryDirectory() as folder:
        environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        environment["QAEVAL_HOME"] = folder
        program = [sys.executable, "-m", "qaeval"]
        for kind, frame in files.items():
            frame.to_csv(path := Path(folder, f"{kind}.csv"), index=False)
            watch([*program, "load", "large", kind, str(path)], environment)
        found = {
            name: watch([*program, "export", "large", name], environment)
            for name in (_BASELINE, "scores", "comparisons")
        }
        _sample(files, Path(folder), program, environment | {"QAEVAL_GRADER": "rules"})
        found["scores, with a sample"] = watch([*program, "export", "sampled", "scores"], environment)
    print(f"{len(keys):,} documents x 10 systems x 5 workers: {len(answers):,} answers, on SQLite.\n")
    print_table(
        ["`qaeval export`", "Seconds, start-up included", "Against the baseline", "Peak MB"],
        (
            [name, f"{seconds:.1f}", f"{seconds / found[_BASELINE][0]:.2f}", f"{peak / 1024:.0f}"]
            for name, (seconds, peak) in found.items()
        ),
    )


def _sample(files: dict[str, pd.DataFrame], folder: Path, program: list[str], environment: dict[str, str]) -> None:
    """The same study with half of its answers distinct, and a sample of them marked."""
    answers = files["answers"]
    wording = np.random.default_rng(0).integers(15, size=len(answers)).astype(str)
    answers.assign(answer="a " + answers["answer"] + " b " + wording, mark=None).to_csv(folder / "answers.csv")
    for kind in files:
        watch([*program, "load", "sampled", kind, str(folder / f"{kind}.csv")], environment)
    watch([*program, "suggest", "sampled", "--decisions", str(len(answers) // 20)], environment)
    queue = subprocess.run([*program, "export", "sampled", "to-mark"], env=environment, capture_output=True, check=True)
    marks = pd.read_csv(io.BytesIO(queue.stdout))
    marks.assign(mark=marks["answer"].str.split().str[1]).to_csv(folder / "marks.csv", index=False)
    watch([*program, "load", "sampled", "marks", str(folder / "marks.csv")], environment)
