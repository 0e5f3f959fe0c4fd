from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.models import Study
from qaeval.phrases import count
from qaeval.runtime import services
from qaeval.studies.core import access
from qaeval.studies.lifecycle import configuration
from qaeval.studies.marking import marking, marking_facts, suggestions


class Command(base.Command):
    help = "Have the grader suggest marks for a study's answers."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument(
            "--marking", choices=Study.Marking.values, help="people mark everything, or only what is unsettled"
        )
        parser.add_argument("--afresh", action="store_true", help="also replace the suggestions that are there")

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        if options["marking"]:
            configuration.change(study, {"marking": options["marking"]}, base.ACTOR)
        with services.job_waiter() as wait:
            wait([suggestions.request(study, afresh=options["afresh"])], "Suggesting marks")
        saved = marking_facts.savings(study)
        self.say(
            f"{study.get_marking_display()}. {suggestions.note(study)}".strip(),
            f"Of {count(saved.answers, 'answer')}, grouping saved {saved.by_grouping:,} decisions, the rules "
            f"{saved.by_rules:,} and the model {saved.by_model:,}. Waiting for a person: "
            f"{marking.progress(study).unmarked:,}.",
        )
