import sys
from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.studies import access, caveats, exports


class Command(base.Command):
    help = "Write one of a study's tables as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument("table", metavar="TABLE", help=", ".join(exports.TABLES))

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        sys.stdout.writelines(exports.as_csv(study, options["table"]))
        if options["table"].endswith("scores"):
            self.say(*caveats.of(study))
