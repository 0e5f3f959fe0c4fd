"""A study whose true marks are known, with a grader that is often wrong."""

import random

from qaeval.grading.grader import Suggestion
from qaeval.models import AnswerGroup
from qaeval.studies.core.access import locked
from qaeval.studies.lifecycle import configuration
from qaeval.studies.marking import draws, suggestions
from tests.support.factories import SYSTEMS, answer_row, draft, load, table


class Grader:
    """It takes the odd-numbered right answers for wrong."""

    name, notice = "a test grader", ""

    def grade(self, items):
        return [Suggestion(truth(i.answer) * (int(i.answer[-1]) % 2 == 0), 0.7, False, "model", "") for i in items]


def truth(answer):
    return float(answer.startswith("right"))


def rows(documents, workers=range(5)):
    chance = random.Random(str(workers))
    return [
        answer_row(f"{system}{worker}{document}", text, document=f"d{document}", system=system)
        for document in range(documents)
        for system, skill in zip(SYSTEMS, (0.8, 0.4), strict=False)
        for worker in workers
        for kind in ["right" if chance.random() < skill else "wrong"]
        for text in ["Ada" if chance.random() < 0.1 else f"{kind} {system[0]}{worker}"]
    ]


def answered(slug="study", documents=6):
    study = draft(slug, documents=documents, workers=5)
    load(slug, "answers", rows(documents))
    suggestions.suggest(study, Grader())
    return study


def draw(study, decisions, seed=1):
    """What the grader's job does, which doesn't run inside a test's transaction."""
    configuration.change(study, {"marking": "sample"})
    with locked(study):
        draws.ask(study, decisions, seed, "ann")
    suggestions.suggest(study, Grader())


def mark_the_queue(study):
    queue = [row | {"mark": truth(row["answer"])} for row in table(study, "to-mark")]
    return load(study.slug, "marks", queue, actor="ann")


def mark(study, **which):
    groups = AnswerGroup.objects.filter(question__document__study=study, **which).exclude(text="Ada")
    found = groups.values_list("question__document__key", "question__text", "text")
    marks = [{"document": d, "question": q, "answer": a, "mark": truth(a)} for d, q, a in found]
    return load(study.slug, "marks", marks, actor="ann")
