"""A finished study with differences between its systems, and something of everything that marking can leave."""

import random

from qaeval.models import AnswerGroup, Question
from qaeval.studies.crowd import counting
from qaeval.studies.lifecycle import lifecycle
from qaeval.studies.marking import amendments, marking
from tests.support.factories import SYSTEMS, answer, claim, launched


def finished(slug="study", documents=5, systems=3, **settings):
    study, chance = launched(slug, documents=documents, systems=systems, workers=2, **settings), random.Random(0)
    for number in range(2 * systems):
        while task := claim(study, f"real-id-{number}"):
            skill = 0.95 - 0.4 * SYSTEMS.index(task.system.name)
            answer(
                task,
                *(right if chance.random() < skill else wrong for right, wrong in [("Ada", "=Bo"), ("red", "pink")]),
            )
    groups = AnswerGroup.objects.filter(question__document__study=study, automatic_mark=None).order_by("pk")
    for place, group in enumerate(groups):
        marking.mark_as_person(study, group, 0.5 * (group.text == "pink"), "first")
        marking.mark_as_person(study, group, 0.5 * (group.text == "pink") if place > 1 else 1, "second", "second")
    marking.mark_as_person(study, groups[0], 0.5, "first", "settling")
    counting.exclude(study, study.assignments.filter(pk=study.assignments.latest("pk").pk), "too fast", "researcher")
    amendments.void(Question.objects.filter(document__study=study).last(), "unclear")
    lifecycle.move(study, "close")
    return study
