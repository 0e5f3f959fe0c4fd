from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.phrases import count
from qaeval.studies.core import access
from qaeval.studies.review import people


class Command(base.Command):
    help = "Give workers no new task in any of the team's studies."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        base.add_workers(parser)
        parser.add_argument("--undo", action="store_true", help="unblock them")

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        workers = people.chosen(study, people.called(study, options["workers"]))
        number = people.set_blocked(study, workers, not options["undo"], base.ACTOR)
        self.say(f"{'Unblocked' if options['undo'] else 'Blocked'} {count(number, 'worker')}.")
