from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base, steps
from qaeval.recruiters import reconciling
from qaeval.studies.core import access


class Command(base.Command):
    help = "After a restore, find what a paid study has spent since the backup."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        status = steps.tell_marketplace(study, reconciling.request(study, base.ACTOR))
        print(reconciling.outcome(study), *status, sep="\n")
        if study.state == study.State.PAUSED:
            self.say(f"Look at its Money and Workers tabs. To carry on, run: qaeval resume {study.slug}")
