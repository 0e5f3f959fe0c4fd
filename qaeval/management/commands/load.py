import gc
import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from qaeval.formats.columns import ColumnError
from qaeval.formats.files.reading import FORMATS
from qaeval.management import base
from qaeval.models import Study
from qaeval.studies.transfer import loading

_FLAGS = ("replace", "prune", "system", "column", "order", "skip_unknown", "as_typed", "typography", "mapping")


class Command(base.Command):
    help = "Load documents, questions, summaries, answers or marks from a file, all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument("kind", choices=loading.LOADABLE)
        parser.add_argument(
            "file", metavar="FILE", type=Path, help=f"{FORMATS}; a folder or zip of .story files; or one summary a line"
        )
        parser.add_argument(
            "--preview", action="store_true", help="show how the file is read and what would change, and store nothing"
        )
        parser.add_argument(
            "--field",
            metavar="FIELD=COLUMN",
            type=base.pair("FIELD=COLUMN, such as article=body"),
            action="append",
            default=[],
            help="the column that holds a field, such as article=body; nothing after = leaves the field out",
        )
        parser.add_argument(
            "--replace",
            action="store_true",
            help="make the file the whole set of documents, of questions, or of its systems' summaries",
        )
        parser.add_argument("--prune", action="store_true", help="questions: then remove the documents that have none")
        parser.add_argument("--system", default="", help="summaries: the system's name, in place of the file's column")
        parser.add_argument("--skip-unknown", action="store_true", help="summaries: skip rows of other documents")
        parser.add_argument("--column", default="", help="summaries: the column with the text, if each system has one")
        parser.add_argument(
            "--order",
            metavar="DOCUMENTS",
            type=Path,
            help="summaries: the file of documents that the lines follow, if not the study's",
        )
        parser.add_argument("--as-typed", action="store_true", help="summaries: don't turn PTB tokens back into text")
        parser.add_argument(
            "--typography",
            choices=Study.Typography.values,
            help="set the case and spacing that workers see, study-wide",
        )
        parser.add_argument(
            "--map",
            dest="mapping",
            metavar="FIELD=COLUMN",
            action="append",
            default=[],
            help="answers: read an MTurk batch",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        flags: dict[str, Any] = {name: options[name] for name in _FLAGS}
        flags |= {"columns": dict(options["field"]), "actor": base.ACTOR}
        gc.disable()  # A load keeps nearly all that it makes, so looking for garbage only costs time.
        try:
            if options["preview"]:
                self._show(loading.preview(options["study"], options["kind"], options["file"], **flags))
            else:
                with base.progress("Loading") as report:
                    outcome = loading.load(options["study"], options["kind"], options["file"], report=report, **flags)
                self.say(outcome, *(f"Removed {removal}." for removal in outcome.removals), *outcome.warnings)
        except ColumnError as error:
            if not options["mapping"]:
                error.args = (f"{error} --field FIELD=COLUMN says which column to read.",)
            raise
        finally:
            gc.enable()

    def _show(self, preview: loading.Preview) -> None:
        for row in preview.rows:
            print(json.dumps(row, ensure_ascii=False))
        if preview.columns:
            self.say("Columns: " + ", ".join(f"{ours}={theirs}" for ours, theirs in preview.columns.items()))
        removals = (f"This removes {removal}." for removal in preview.outcome.removals)
        self.say(preview.outcome, *removals, *preview.warnings, "This was a preview. Nothing was stored.")
