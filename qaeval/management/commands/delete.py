from typing import Any

from django.core.management.base import CommandParser

from qaeval.errors import QaevalError
from qaeval.management import base
from qaeval.studies.core import access
from qaeval.studies.lifecycle import configuration


class Command(base.Command):
    help = "Delete a draft or a rehearsal, for good."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument("--yes", action="store_true", help="don't ask first")

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        if configuration.can_delete(study) and not self.agrees(f"Delete {study.slug} and everything in it?", options):
            raise QaevalError("Nothing was deleted. It can't be undone, so add --yes to confirm.")
        with base.progress("Deleting") as report:
            configuration.delete(study, report=report)
        self.say(f"Deleted {study.slug}.")
