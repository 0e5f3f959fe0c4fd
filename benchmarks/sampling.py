"""Sampled marking against marking everything: bias, coverage and width, on a real study and on invented ones."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import print_table
from benchmarks.invented_answers import World
from qaeval.analysis import correction, drawing
from qaeval.analysis.estimates import Estimator
from qaeval.analysis.sample import Floats, Sample
from qaeval.errors import FileError
from qaeval.grading import grader
from qaeval.grading.normalise import normalise
from qaeval.grading.rules import rule_mark

DRAWS = 500
SHARE = 0.3
LEVELS = [1.0, 0.3, -0.3, -1.0]
Make = Callable[[np.random.Generator], pd.DataFrame]
"""Gives a study's answers, with their true `mark`, and a `suggestion` where judgement is needed."""
Spoil = Callable[[np.random.Generator, pd.DataFrame], pd.DataFrame]
"""Changes what the grader says."""


def _per_group(answers: pd.DataFrame, values: Floats) -> pd.Series:
    return pd.Series(values[answers["group"]], answers.index).where(answers["suggestion"].notna())


def as_it_is(chance: np.random.Generator, answers: pd.DataFrame) -> pd.DataFrame:
    return answers


def at_random(chance: np.random.Generator, answers: pd.DataFrame) -> pd.DataFrame:
    """Its marks have nothing to do with the answers, and it is sure of them."""
    marks, sure = chance.integers(3, size=len(answers)) / 2, chance.uniform(0.7, 1, len(answers))
    return answers.assign(suggestion=_per_group(answers, marks), confidence=_per_group(answers, sure))


def one_sided(chance: np.random.Generator, answers: pd.DataFrame) -> pd.DataFrame:
    """It is sure that every answer from the first system's summaries is right."""
    favoured = (answers["system"] == answers["system"].min()).groupby(answers["group"]).transform("any")
    favoured &= answers["suggestion"].notna()
    return answers.assign(
        suggestion=answers["suggestion"].mask(favoured, 1.0), confidence=answers["confidence"].mask(favoured, 0.95)
    )


GRADERS: dict[str, Spoil] = {"as it is": as_it_is, "random": at_random, "one-sided": one_sided}


def sampled(answers: pd.DataFrame, seed: int, share: float = SHARE) -> pd.DataFrame:
    """The study as qaeval has it once the sample is marked."""
    confidence = answers.dropna(subset="suggestion").groupby("group")["confidence"].first()
    need = drawing.needs(drawing.weights(answers)[confidence.index].to_numpy(float), confidence.to_numpy(float))
    chance = drawing.chances(need, round(share * len(need)))
    drawn = answers["group"].isin(confidence.index[drawing.pick(chance, [seed])])
    judged = drawn | answers["suggestion"].isna()
    frame = answers.assign(
        chance=answers["group"].map(pd.Series(chance, confidence.index)),
        drawn=drawn,
        judged=judged,
        mark=answers["mark"].where(judged, answers["suggestion"]),
    )
    return frame.assign(corrected=correction.Correction(frame).marks)


def invented(chance: np.random.Generator) -> pd.DataFrame:
    """Rules mark half of the right and of the wrong answers. The grader knows a third of the rest, and guesses low.

    Answers with one mark fall into a question's wordings with the chances 1/2, 1/4, 1/8 and so on.
    """
    size = len(answers := World().answers(chance, LEVELS, "balanced"))
    by_rule = (answers["mark"] != 0.5) & (chance.random(size) < 0.5)
    wording = np.where(by_rule, 0, chance.geometric(0.5, size))
    answers["group"] = answers.groupby(["question", "mark", pd.Series(wording)]).ngroup()
    answers["suggestion"] = answers["mark"].mask(by_rule)
    knows = _per_group(answers, chance.random(size)) < 1 / 3
    guess = _per_group(answers, chance.choice([0, 0.5, 1], size, p=[0.6, 0.15, 0.25]))
    confidence = _per_group(answers, chance.uniform(0.4, 0.8, size)) + 0.15 * knows
    return answers.assign(suggestion=answers["suggestion"].where(knows, guess), confidence=confidence)


def real(data: Path) -> tuple[pd.DataFrame, str]:
    """With the grader's name. A group has one mark, which is the one that its first answer was given."""
    if not (path := data / "studies" / "tac2008-qa.jsonl.xz").is_file():
        raise FileError(str(path), "there is no such file.")
    answers, grading = pd.read_json(path, lines=True, dtype=False).fillna({"answer": ""}), grader.load()
    group = answers["group"] = answers.groupby(["document", "question", answers["answer"].map(normalise)]).ngroup()
    firsts = answers.drop_duplicates("group").set_index("group")
    items = {pk: grader.Item(r["question"], [r["reference"]], r["answer"]) for pk, r in firsts.iterrows()}
    by_rule = pd.Series({pk: rule_mark(item.answer, item.accepted) for pk, item in items.items()}, dtype=float)
    hard = by_rule.index[by_rule.isna()]
    said = pd.DataFrame([(one.mark, one.confidence) for one in grading.grade([items[pk] for pk in hard])], hard)
    found = {"mark": by_rule.fillna(firsts["mark"]), "suggestion": said[0], "confidence": said[1]}
    answers = answers[["system", "document", "question", "group"]]
    return answers.assign(**{name: group.map(values) for name, values in found.items()}), grading.name


def resampled(chance: np.random.Generator, answers: pd.DataFrame) -> pd.DataFrame:
    """Another study of as many documents, drawn with replacement."""
    parts = [part for _, part in answers.groupby("document")]
    drawn = enumerate(chance.integers(len(parts), size=len(parts)))
    again = pd.concat([parts[pick].assign(document=place) for place, pick in drawn], ignore_index=True)
    return again.assign(group=again.groupby(["document", "group"]).ngroup())


def scores(answers: pd.DataFrame) -> Floats:
    """For each system: the score, and its interval's ends."""
    estimator = Estimator(Sample(correction.bounded(answers)))
    return np.array([(found.value, *found.score_interval) for found in map(estimator.score, estimator.sample.systems)])


def measure(make: Make, spoil: Spoil, truth: Floats, draws: int, seed: int = 5) -> Floats:
    """The worst system's bias for the grader alone and corrected, coverage with a sample and without, and widening."""
    chance, rows = np.random.default_rng(seed), []
    for _ in range(draws):
        answers = spoil(chance, make(chance))
        alone = answers.assign(mark=answers["suggestion"].fillna(answers["mark"]))
        rows.append([scores(answers), scores(sampled(answers, int(chance.integers(2**32)))), scores(alone)])
    full, ours, graders = np.moveaxis(np.array(rows), 1, 0)
    biases = (abs((found - full)[..., 0].mean(axis=0)).max() for found in (graders, ours))
    covered = (((found[..., 1] <= truth) & (truth <= found[..., 2])).mean() for found in (ours, full))
    return np.array([*biases, *covered, np.diff(ours[..., 1:]).mean() / np.diff(full[..., 1:]).mean() - 1])


def run(data: Path, documents: int | None) -> None:
    draws, (study, name) = documents or DRAWS, real(data)
    sources: dict[str, tuple[Make, Floats]] = {
        "TAC 2008": (lambda _: study, scores(study)[:, 0]),
        "TAC 2008, resampled": (lambda chance: resampled(chance, study), scores(study)[:, 0]),
        "Invented": (invented, np.array(list(map(World().true_score, LEVELS)))),
    }
    rows = []
    for source, (make, truth) in sources.items():
        for kind, spoil in GRADERS.items():
            found = measure(make, spoil, truth, draws)
            rows.append([source, kind, *(f"{100 * x:.1f}" for x in found[:2]), *(f"{x:.1%}" for x in found[2:])])
    print(f"{SHARE:.0%} of the groups are marked, in {draws:,} draws a row. On TAC 2008 the grader is {name}.\n")
    print_table(["Study", "Grader", "Its bias, points", "Corrected", "Cover", "Marking all", "Wider by"], rows)
