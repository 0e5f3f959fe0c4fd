from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from qaeval.management import base, steps
from qaeval.runtime.services import LOOPBACK


class Command(base.Command):
    help = "Run the web server and a Celery worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--host", default=LOOPBACK, help="default: %(default)s, which only this machine can reach")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["host"] != LOOPBACK and not settings.QAEVAL_PUBLIC_URL:
            self.say("Other machines are refused until QAEVAL_PUBLIC_URL is set to the address that they use.")
        steps.serve(options["host"], options["port"])
