from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base, steps
from qaeval.recruiters import registry
from qaeval.recruiters.prolific import export
from qaeval.studies.core import access


class Command(base.Command):
    help = "Fetch and approve a marketplace's submissions now. `serve` does this every minute."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument(
            "--export", metavar="FILE", type=Path, help="Prolific's export, for a study without the API"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        if options["export"]:
            print(*export.load(study, options["export"], base.ACTOR), sep="\n")
        else:
            print(*steps.tell_marketplace(study, registry.request_sync(study)), sep="\n")
