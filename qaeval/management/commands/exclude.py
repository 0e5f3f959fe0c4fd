from typing import Any

from django.core.management.base import CommandParser

from qaeval.errors import Missing
from qaeval.management import base
from qaeval.phrases import count, quoted
from qaeval.studies.core import access
from qaeval.studies.crowd import counting
from qaeval.studies.review import people


class Command(base.Command):
    help = "Leave workers' tasks out of the scores, and reopen their places. Pay is not affected."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        base.add_workers(parser)
        change = parser.add_mutually_exclusive_group(required=True)
        change.add_argument("--reason", metavar="TEXT", help="for the log and the report")
        change.add_argument("--undo", action="store_true", help="count the tasks again")
        parser.add_argument("--document", metavar="ID", help="only their task on this document")
        parser.add_argument(
            "--beyond-lookup", action="store_true", help="you have another reason besides answers that seem looked up"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        study, document = access.get(options["study"]), options["document"]
        work = people.work(study, people.called(study, options["workers"]))
        if document is not None and not (work := work.filter(document_key=document)).exists():
            raise Missing(f"None of these workers finished a task on a document {quoted(document)}.")
        if options["undo"]:
            self.say(f"Undid the exclusion of {count(counting.include_again(study, work, base.ACTOR), 'task')}.")
        else:
            number = counting.exclude(
                study, work, options["reason"], base.ACTOR, beyond_lookup=options["beyond_lookup"]
            )
            self.say(f"Excluded {count(number, 'task')}.")
