import json
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from qaeval.formats.kinds.sentences import read_tokens
from qaeval.management import base


class Command(base.Command):
    help = "Label the words that sentences can drop, as JSON Lines. Needs no study."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help='lines like {"tokens": ["Ada", "won", "."]}')
        parser.add_argument("--checkpoint", metavar="FILE", default="", help="from `qaeval train tagger`")

    def handle(self, *args: Any, **options: Any) -> None:
        from summarizers.tagger import model  # torch is slow to import, and `qaeval --help` imports every command.

        tagger, sentences = model.load(options["checkpoint"]), read_tokens(options["file"])
        while batch := list(islice(sentences, 2000)):
            for keep in tagger.tag(batch):
                print(json.dumps({"keep": keep}))
