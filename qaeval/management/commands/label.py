import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from tqdm import tqdm

from oracles import registry
from qaeval.corpus import labelling, parallel
from qaeval.errors import QaevalError
from qaeval.formats.files.reading import estimate_rows
from qaeval.formats.kinds.records import document_rows
from qaeval.management import base, system_flags
from qaeval.phrases import count

_FAILURES_SHOWN = 20


class Command(base.Command):
    help = "Label a corpus with an oracle's z and y, on all cores and resumably. Needs no study."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("documents", metavar="DOCUMENTS", type=Path)
        parser.add_argument("--system", metavar="NAME", default="oracle-extractive", help="default: %(default)s")
        parser.add_argument("--output", metavar="FILE", type=Path, help="JSON Lines; the same command resumes it")
        parser.add_argument("--k", metavar="N", type=base.whole_number(1, 10_000), help="add the N best extracts")
        parser.add_argument("--jobs", metavar="N", type=base.whole_number(1, 1024), help="default: one for each core")
        system_flags.add(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        summarizer = registry.get(options["system"])
        settings = system_flags.settings(summarizer, options)
        labeller = labelling.Labeller(summarizer.name, settings, options["k"] or 0)
        rows = document_rows(options["documents"], need_highlights=summarizer.sees_gold)
        total, done, failed = estimate_rows(options["documents"]), 0, 0

        path = options["output"]
        with labelling.output_file(path) if path else nullcontext(sys.stdout.buffer) as output:
            for line in labelling.already_done(output, rows, labeller) if path else ():
                done, failed = done + 1, failed + bool(line.failure)
            if done:
                self.say(f"Resuming after {count(done, 'document')}.")
            with tqdm(total=total, initial=done, unit=" documents", file=sys.stderr) as bar:
                for line in labeller.lines(rows, options["jobs"] or parallel.cores()):
                    output.write(line.text)
                    output.flush()
                    done, failed = done + 1, failed + bool(line.failure)
                    if line.failure and failed <= _FAILURES_SHOWN:
                        bar.write(line.failure, sys.stderr)
                    bar.update()
                bar.total = done
        if failed == done:
            raise QaevalError("No document could be labelled.")
        gaps = f' {failed:,} could not be, and their lines have an "error".' if failed else ""
        self.say(f"Labelled {count(done - failed, 'document')}.{gaps}")
