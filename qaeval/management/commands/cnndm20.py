from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from qaeval.datasets import cnndm20
from qaeval.management import base


class Command(base.Command):
    help = "Build the study of 20 CNN/DailyMail articles, with model-written questions."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument(
            "--source",
            metavar="PATH",
            type=Path,
            help="parquet, JSON Lines, CSV or a folder of .story files; default: download from Hugging Face",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.say(*cnndm20.build(options["study"], options["source"], base.ACTOR), cnndm20.NOTES)
