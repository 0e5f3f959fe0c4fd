import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from tqdm import tqdm

from oracles import registry
from qaeval.errors import QaevalError
from qaeval.formats.records import read_documents
from qaeval.management import base
from summarizers import Settings, SummarizerError


class Command(base.Command):
    help = "Summarize a file of documents as JSON Lines. Needs no study."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("documents", metavar="DOCUMENTS", type=Path)
        parser.add_argument("--system", metavar="NAME", required=True, help=", ".join(registry.available()))
        base.add_default_sentences(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            summarizer = registry.get(options["system"])
        except SummarizerError as error:
            raise QaevalError(str(error)) from error
        settings = Settings(default_sentences=options["default_sentences"] or Settings.default_sentences)
        records = read_documents(options["documents"], need_highlights=summarizer.sees_gold)
        for record in tqdm(records, unit=" documents", file=sys.stderr, delay=2):
            try:
                summary = summarizer.summarize(record.document, settings)
            except SummarizerError as error:
                raise record.place.error(str(error)) from error
            line = {"id": record.document.id, "system": summarizer.name, "sentences": summary.sentences}
            print(json.dumps(line, ensure_ascii=False))
