import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from oracles import registry
from qaeval.formats.kinds.records import SummaryRecord, read_documents, read_summaries
from qaeval.formats.output.writing import Table, csv_lines
from qaeval.management import base, system_flags
from qaeval.phrases import quoted
from summarizers import SummarizerError
from summarizers.decomposition import MOST_RUNS, Decomposition

_COLUMNS = ["document", "system", "indicator", "graded", "status", "at_most", "barred"]


class Command(base.Command):
    help = "Score extracts by the objective that an extractive system maximizes, as CSV. Needs no study."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("summaries", metavar="SUMMARIES", type=Path)
        parser.add_argument("documents", metavar="DOCUMENTS", type=Path)
        parser.add_argument("--system", metavar="NAME", required=True, help="the system to decompose, such as lead")
        parser.add_argument(
            "--runs",
            metavar="N",
            type=base.whole_number(1, 1_000_000),
            default=MOST_RUNS,
            help="how often the system may run for each summary; default: %(default)s",
        )
        system_flags.add(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        summarizer = registry.get(options["system"])
        summarizer.require_extractive()
        settings = system_flags.settings(summarizer, options)
        records = read_documents(options["documents"], need_highlights=summarizer.sees_gold)
        documents = {record.document.id: record for record in records}
        by_document: dict[str, list[SummaryRecord]] = defaultdict(list)
        for summary in read_summaries(options["summaries"]):
            if summary.document not in documents:
                raise summary.place.error(f"{options['documents'].name} has no document {quoted(summary.document)}.")
            by_document[summary.document].append(summary)

        def rows() -> Iterator[list[object]]:
            for key, summaries in by_document.items():
                try:
                    decomposition = Decomposition(summarizer, documents[key].document, settings, options["runs"])
                    yield from (_row(decomposition, summary) for summary in summaries)
                except SummarizerError as error:
                    raise documents[key].place.error(str(error)) from error

        sys.stdout.writelines(csv_lines(Table(_COLUMNS, rows())))


def _row(decomposition: Decomposition, summary: SummaryRecord) -> list[object]:
    grade = decomposition.grade_text(summary.sentences)
    barred = None if grade.barred is None else json.dumps(grade.barred)
    indicator = decomposition.indicator(summary.sentences)
    return [summary.document, summary.system, indicator, grade.score, grade.status, grade.at_most, barred]
