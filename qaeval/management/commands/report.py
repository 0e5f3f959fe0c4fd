import sys
from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.studies.core import access
from qaeval.studies.publishing import paper
from qaeval.studies.results.findings import Findings


class Command(base.Command):
    help = "Write a study's methods, tables and plots as one HTML page."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        base.add_view(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        found = Findings(access.get(options["study"]), options["without_exclusions"], options["with_references"])
        sys.stdout.write(paper.report(found))
