import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from tqdm import tqdm

from oracles import registry
from qaeval.formats.kinds.records import read_documents
from qaeval.management import base, system_flags
from summarizers import SummarizerError


class Command(base.Command):
    help = "Summarize a file of documents as JSON Lines. Needs no study."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("documents", metavar="DOCUMENTS", type=Path)
        parser.add_argument("--system", metavar="NAME", required=True, help=", ".join(registry.names()))
        system_flags.add(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        summarizer = registry.get(options["system"])
        settings = system_flags.settings(summarizer, options)
        records = read_documents(options["documents"], need_highlights=summarizer.sees_gold)
        for record in tqdm(records, unit=" documents", file=sys.stderr, delay=2):
            try:
                summary = summarizer.summarize(record.document, settings)
            except SummarizerError as error:
                raise record.place.error(str(error)) from error
            if cut := summary.provenance.get("cut"):
                tqdm.write(str(record.place.error(cut)), sys.stderr)
            line = {"id": record.document.id, "system": summarizer.name, "sentences": summary.sentences}
            print(json.dumps(line, ensure_ascii=False))
