from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.models import Study
from qaeval.phrases import count
from qaeval.runtime import services
from qaeval.studies.core import access
from qaeval.studies.lifecycle import sampling
from qaeval.studies.marking import draws, marking, marking_facts, suggestions
from qaeval.studies.results import sample_worth


class Command(base.Command):
    help = "Have the grader suggest marks for a study's answers, and draw or extend the sample that corrects it."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument(
            "--marking",
            choices=Study.Marking.values,
            help="people mark everything, only what is unsettled, or a random sample",
        )
        parser.add_argument(
            "--decisions",
            metavar="N",
            type=base.whole_number(draws.FEWEST_DECISIONS, draws.MOST_DECISIONS),
            help="the sample's size in all; a larger N than before extends it",
        )
        parser.add_argument(
            "--seed", metavar="K", type=base.whole_number(0, draws.LARGEST_SEED), help="default: a random one"
        )
        parser.add_argument("--afresh", action="store_true", help="also replace the suggestions that are there")

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        choices = {name: options[name] for name in ("marking", "decisions", "seed", "afresh")}
        with services.job_waiter() as wait:
            wait([sampling.request(study, base.ACTOR, **choices)], "Suggesting marks")
        saved = marking_facts.savings(study)
        self.say(
            f"{study.get_marking_display()}. {suggestions.note(study)}".strip(),
            f"Of {count(saved.answers, 'answer')}, grouping saved {saved.by_grouping:,} decisions, the rules "
            f"{saved.by_rules:,} and the model {saved.by_model:,}. Waiting for a person: "
            f"{marking.progress(study).unmarked:,}.",
        )
        if report := sample_worth.of(study):
            self.say(*report.lines)
        elif study.marking == Study.Marking.SAMPLE:
            self.say("There is no sample yet. Draw one with --decisions N.")
