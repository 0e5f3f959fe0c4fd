from typing import Any

from django.core.management.base import CommandParser

from qaeval.errors import QaevalError
from qaeval.management import base
from qaeval.phrases import count
from qaeval.studies.core import access
from qaeval.studies.review import erasure, people


class Command(base.Command):
    help = "Erase a worker who withdraws from all of the team's studies, for good."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        base.add_workers(parser)
        parser.add_argument("--yes", action="store_true", help="don't ask first")

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        workers = list(people.chosen(study, people.called(study, options["workers"])))
        whom = count(len(workers), "worker")
        if not self.agrees(f"Erase the id and answers of {whom} from all of the team's studies?", options):
            raise QaevalError("Nothing was erased. It can't be undone, so add --yes to confirm.")
        for worker in workers:
            erasure.erase(worker, base.ACTOR)
        self.say(f"Erased {whom} from all of the team's studies. Their places are open again.")
