"""50 workers at once, beside Turkle. docs/figures.md gives the method."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import load_material
from benchmarks.common import print_table
from benchmarks.load_crowd import Outcome
from benchmarks.load_material import Material
from benchmarks.load_qaeval import Qaeval
from benchmarks.load_turkle import Turkle

ROUNDS = 3


class Round(NamedTuple):
    crowds: list[Outcome]
    """Turkle's, then qaeval's on the small and the large study."""
    kept: list[bool]
    loading: dict[str, float]


def run(data: Path, documents: int | None) -> None:
    small, large = load_material.make(20, 7), load_material.make(max(documents or 1250, 60), 8)
    size = f"{len(large.summaries):,}"
    with tempfile.TemporaryDirectory(prefix="qaeval-load-") as name:
        ours = Qaeval(Path(name))
        ours.load("small", small)
        # Everything takes turns, as a machine's speed drifts. A small study fills up, so each round has its own.
        rounds = [_round(Path(name), ours, number, small, large) for number in range(ROUNDS)]
    theirs, few, many = ([each.crowds[place] for each in rounds] for place in range(3))
    labels = ("Turkle, 140 tasks", "qaeval, 140 summaries", f"qaeval, {size} summaries")
    rows = [
        _row(label, outcomes, all(each.kept[place] for each in rounds), _together(theirs))
        for place, (label, outcomes) in enumerate(zip(labels, (theirs, few, many), strict=True))
    ]
    loading = {how: median(each.loading[how] for each in rounds) for how in rounds[0].loading}

    counts = ["Cycles", "Requests", "Refused", "Failed", "Stored as acknowledged"]
    print_table(["", "Cycles/s", "Range", "Times Turkle", "p95 of a cycle", *counts], rows)
    print(f"\nWith {size} summaries, qaeval keeps {_together(many).rate / _together(few).rate:.0%} of its rate.\n")
    print_table(
        [f"Loading {size}", "Seconds", "qaeval's share of that"],
        [[how, f"{seconds:.1f}", f"{loading['qaeval'] / seconds:.0%}"] for how, seconds in loading.items()],
    )


def _round(folder: Path, ours: Qaeval, number: int, small: Material, large: Material) -> Round:
    few, many = f"small{number}", f"large{number}"
    (folder / few).mkdir()
    turkle = Turkle(folder / few)
    ours.run("clone", "small", few)
    crowds = [turkle.crowd(turkle.load(small)[0])]
    kept = [crowds[0].holds(turkle.stored())]
    loading = {
        "Turkle, as its API does it": turkle.load(large, "load_as_api")[1],
        "Turkle, as its admin does it": turkle.load(large)[1],
        "qaeval": ours.load(many, large),
    }
    links = {study: ours.launch(study) for study in (few, many)}
    with ours.serving() as port:
        crowds += [ours.crowd(port, link, study) for study, link in links.items()]
    kept += [crowd.holds(ours.stored(study, study)) for crowd, study in zip(crowds[1:], links, strict=True)]
    return Round(crowds, kept, loading)


def _together(outcomes: Sequence[Outcome]) -> Outcome:
    return Outcome([browser for o in outcomes for browser in o.browsers], sum(o.seconds for o in outcomes))


def _row(label: str, outcomes: Sequence[Outcome], kept: bool, baseline: Outcome) -> list[object]:
    whole, rates = _together(outcomes), [outcome.rate for outcome in outcomes]
    return [
        label,
        f"{whole.rate:.1f}",
        f"{min(rates):.0f} to {max(rates):.0f}",
        f"{whole.rate / baseline.rate:.1f}",
        f"{whole.p95:.2f} s",
        len(whole.cycles),
        *(whole.total(counter) for counter in ("requests", "refused", "failed")),
        "yes" if kept else "NO",
    ]
