import shutil
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.studies.core import access
from qaeval.studies.transfer import archive


class Command(base.Command):
    help = "Write a whole study to a zip file that another installation can import."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        with archive.packed(access.get(options["study"])) as packed, options["file"].open("wb") as file:
            shutil.copyfileobj(packed, file)
        self.say(f"Wrote {options['file']}. It holds the articles' text, and workers' answers under pseudonyms.")
