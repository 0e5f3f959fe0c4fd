import sys
from typing import Any

from django.core.management.base import CommandParser

from qaeval.formats.output.writing import Table, csv_lines
from qaeval.management import base
from qaeval.studies.core import access
from qaeval.studies.publishing import exports
from qaeval.studies.review import people


class Command(base.Command):
    help = "List a study's workers, with what each has earned, was paid and is owed."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument("search", metavar="TEXT", nargs="?", default="", help="part of an id or a completion code")
        parser.add_argument("--real-ids", action="store_true", help="the ids that they took part under")

    def handle(self, *args: Any, **options: Any) -> None:
        study = access.get(options["study"])
        name = exports.View(options["real_ids"]).naming(study)
        rows = [
            (
                getattr(row.worker, name),
                row.tasks,
                "; ".join(row.signals),
                "; ".join(row.pay),
                row.earned,
                row.paid,
                row.owed,
            )
            for row in people.rows(study, options["search"])
        ]
        sys.stdout.writelines(csv_lines(Table(("worker", "tasks", "signals", "pay", "earned", "paid", "owed"), rows)))
