from typing import Any

from django.core.management.base import CommandParser

from oracles import registry
from qaeval.management import base, steps, system_flags
from qaeval.runtime import services
from qaeval.studies.core import access
from qaeval.studies.material import generation


class Command(base.Command):
    help = "Generate summaries through Celery, and wait for them."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument(
            "systems",
            metavar="SYSTEM",
            nargs="+",
            help=", ".join([*registry.names(), generation.CONTROL.name]),
        )
        system_flags.add(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        with services.job_waiter() as wait:
            if options["default_sentences"] and (
                again := generation.set_default_sentences(study, options["default_sentences"])
            ):
                wait(again, "Redoing summaries at the new length")
            steps.generate(study, options["systems"], wait, **system_flags.given(options))
