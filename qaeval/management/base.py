"""What the commands share."""

import sys
from argparse import ArgumentTypeError
from typing import Any, ClassVar

from django.core.management.base import BaseCommand, CommandParser

from qaeval.runtime import first_use

ACTOR = "command line"


class Command(BaseCommand):
    """Results go to standard output, and everything else to standard error."""

    requires_system_checks: Any = []
    needs_database: ClassVar[bool] = True
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        if self.needs_database:
            first_use.migrate()
        return super().execute(*args, **options)

    def say(self, *lines: object) -> None:
        for line in lines:
            print(line, file=sys.stderr)


def add_study(parser: CommandParser) -> None:
    parser.add_argument("study", metavar="STUDY", help="the study's short name")


def add_default_sentences(parser: CommandParser) -> None:
    parser.add_argument(
        "--default-sentences",
        metavar="N",
        type=_sentence_count,
        help="the length of an extract for documents from neither CNN (3) nor DailyMail (4); at first 3",
    )


def _sentence_count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 50:
        raise ArgumentTypeError("give a whole number from 1 to 50")
    return int(text)
