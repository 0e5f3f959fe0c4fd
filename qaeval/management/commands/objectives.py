import sys
from pathlib import Path
from typing import Any

import pandas as pd
from django.core.management.base import CommandParser
from tqdm import tqdm

from qaeval.analysis import figures, objectives, objectives_plot
from qaeval.corpus import judging
from qaeval.errors import FileError, QaevalError
from qaeval.formats.kinds.judgments import read_judgments
from qaeval.formats.output.writing import Table, csv_lines
from qaeval.management import base
from qaeval.phrases import count
from summarizers.objectives import registry


class Command(base.Command):
    help = "Judge objectives by how well they rank summaries as people do, as CSV. Needs no study."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("judgments", metavar="JUDGMENTS", type=Path)
        parser.add_argument("--human", metavar="NAME", required=True, help="which of the file's human scores")
        parser.add_argument(
            "--only", metavar="OBJECTIVE", nargs="+", help=f"default: all of {', '.join(registry.available())}"
        )
        parser.add_argument(
            "--references", metavar="N", type=base.whole_number(1, 1000), help="ROUGE uses the first N; default: all"
        )
        parser.add_argument("--seed", metavar="N", type=base.whole_number(0, 999_999_999), default=0, help="for random")
        parser.add_argument("--plot", metavar="FILE", type=Path, help="also draw the table, as .svg or .pdf")
        parser.add_argument("--per-summary", action="store_true", help="print each summary's scores instead")

    def handle(self, *args: Any, **options: Any) -> None:
        plot = options["plot"]
        if plot and (plot.suffix[1:].lower() not in figures.FORMATS or not plot.parent.is_dir()):
            raise QaevalError(f"The plot needs a name that ends in .svg or .pdf, in a folder that exists: not {plot}.")
        documents = read_judgments(options["judgments"], options["human"])
        names = [*options["only"], registry.BASELINE] if options["only"] else registry.available()
        chosen = list(map(registry.get, dict.fromkeys(names)))
        if not options["only"] and not any(document.references for document in documents):
            chosen = [objective for objective in chosen if not objective.sees_gold]
        judgments, scores = judging.score(
            tqdm(documents, unit=" documents", file=sys.stderr, delay=2),
            chosen,
            lambda warning: tqdm.write(warning, sys.stderr),
            seed=options["seed"],
            references=options["references"],
        )
        if not options["per_summary"] and not judgments["document"].duplicated().any():
            raise FileError(options["judgments"].name, "no document has two judged summaries to rank.")
        table = objectives.judge(judgments, scores)
        if plot:
            plot.write_bytes(objectives_plot.render(table, plot.suffix[1:].lower()))
        shown = pd.concat([judgments, scores], axis=1) if options["per_summary"] else table
        sys.stdout.writelines(csv_lines(Table(shown.columns.tolist(), shown.itertuples(index=False))))
        self.say(
            f"{count(len(judgments), 'summary', 'summaries')} of {count(judgments['document'].nunique(), 'document')} "
            f"by {count(judgments['system'].nunique(), 'system')}.",
            *objectives.notes(table),
        )
