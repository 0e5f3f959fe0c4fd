from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base, steps
from qaeval.recruiters import registry
from qaeval.studies.core import access
from qaeval.upkeep import reconciling


class Command(base.Command):
    help = "After a restore, find what a paid study has spent since the backup."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        reconciling.require_restored(study)
        steps.tell_marketplace(study, registry.request_sync(study))
        print(*reconciling.reconcile(study, base.ACTOR), *registry.of(study).status(study), sep="\n")
        if study.state == study.State.PAUSED:
            self.say(f"Look at its Money and Workers tabs. To carry on, run: qaeval resume {study.slug}")
