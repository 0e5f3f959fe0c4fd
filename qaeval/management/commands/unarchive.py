from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.studies.transfer import archive


class Command(base.Command):
    help = "Import a study archive, or clone it to run the study again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("study", metavar="STUDY", nargs="?", default="", help="default: its name in the archive")
        parser.add_argument("--clone", action="store_true", help="make a draft, without the answers")

    def handle(self, *args: Any, **options: Any) -> None:
        with options["file"].open("rb") as file, base.progress("Importing") as report:
            made = archive.unpack(
                file, options["file"].name, options["study"], clone=options["clone"], actor=base.ACTOR, report=report
            )
        self.say(made.message, *made.warnings)
        print(made.study.slug)
