from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base, steps
from qaeval.recruiters import registry
from qaeval.rehearsal.run import rehearse
from qaeval.runtime import services
from qaeval.studies.core import access


class Command(base.Command):
    help = "Let a simulated crowd answer a copy of a study, and print the copy's scores."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument(
            "--via",
            choices=list(registry.RECRUITERS),
            default="link",
            help="a marketplace means its local stand-in; default: link",
        )
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        with services.job_waiter() as wait, services.web_server() as (_, url):
            copy = rehearse(study, options["via"], url, wait, options["seed"])
        self.say(f"The simulated answers are in the study {copy.slug}. {study.slug} is unchanged.")
        steps.print_scores(copy)
