from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.models import Study
from qaeval.studies import loading


class Command(base.Command):
    help = "Load documents, questions, summaries or answers from a file, all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument("kind", choices=loading.KINDS)
        parser.add_argument("file", metavar="FILE", type=Path, help="CSV, TSV, JSON, JSON Lines, parquet or a folder")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="make the file the whole set of documents, of questions, or of its systems' summaries",
        )
        parser.add_argument("--prune", action="store_true", help="questions: then remove the documents that have none")
        parser.add_argument("--system", default="", help="summaries: the system's name, in place of the file's column")
        parser.add_argument("--skip-unknown", action="store_true", help="summaries: skip rows of other documents")
        parser.add_argument("--column", default="", help="summaries: the column with the text, if each system has one")
        parser.add_argument("--as-typed", action="store_true", help="summaries: don't turn PTB tokens back into text")
        parser.add_argument(
            "--typography",
            choices=Study.Typography.values,
            help="set the case and spacing that workers see, study-wide",
        )
        parser.add_argument(
            "--map",
            dest="mapping",
            metavar="FIELD=COLUMN",
            action="append",
            default=[],
            help="answers: read an MTurk batch",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        flags = {
            name: options[name]
            for name in ("replace", "prune", "system", "column", "skip_unknown", "as_typed", "typography", "mapping")
        }
        outcome = loading.load(options["study"], options["kind"], options["file"], actor=base.ACTOR, **flags)
        self.say(outcome, *outcome.warnings)
