import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.rehearsal.run import STAND_INS
from qaeval.runtime import services


class Command(base.Command):
    help = "Run a marketplace's local stand-in, to try a paid launch by hand."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("marketplace", nargs="?", choices=list(STAND_INS), default="mturk", help="default: mturk")
        parser.add_argument("--port", type=int, default=8010, help="default: %(default)s")

    def handle(self, *args: Any, **options: Any) -> None:
        port = services.free_port(services.LOOPBACK, options["port"])
        with suppress(KeyboardInterrupt), STAND_INS[options["marketplace"]](port) as standin:
            self.say(f"Launch with this endpoint, then open {standin.url} to take part. Ctrl-C stops it.")
            print(standin.endpoint, flush=True)
            signal.pause()
