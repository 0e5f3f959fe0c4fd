from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.studies.core import access
from qaeval.studies.marking import amendments
from qaeval.studies.material import questions


class Command(base.Command):
    help = "Accept another answer to a question, or void the question. Works after launch."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_study(parser)
        parser.add_argument("document", metavar="DOCUMENT", help="the document's id")
        parser.add_argument("question", metavar="QUESTION", help="its text, or its number in the document, from 1")
        change = parser.add_mutually_exclusive_group(required=True)
        change.add_argument("--accept", metavar="ANSWER", help="count this answer as right, for all systems")
        change.add_argument("--void", metavar="REASON", help="leave the question out of every score")

    def handle(self, *args: Any, **options: Any) -> None:
        question = questions.find(access.get(options["study"]), options["document"], options["question"])
        if options["void"] is None:
            amendments.accept_answer(question, options["accept"], base.ACTOR)
        else:
            amendments.void(question, options["void"], base.ACTOR)
        now = "has another accepted answer" if options["void"] is None else "is void"
        self.say(f"{questions.named(question)} {now}. This is logged, and reported with the results.")
