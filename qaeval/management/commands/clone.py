from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.studies.core import access
from qaeval.studies.lifecycle import lifecycle


class Command(base.Command):
    help = "Copy a study, without its answers, into a new draft."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument("copy", metavar="COPY", help="the new study's short name")

    def handle(self, *args: Any, **options: Any) -> None:
        copy = lifecycle.clone(access.get(options["study"]), options["copy"], base.ACTOR)
        self.say(f"{copy.slug} is a new draft.")
