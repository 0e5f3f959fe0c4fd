import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import CommandParser

from qaeval.management import base
from qaeval.recruiters.mturk.standin import StandIn
from qaeval.runtime import services


class Command(base.Command):
    help = "Run the local MTurk stand-in, to try `launch --via mturk` by hand."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8010, help="default: %(default)s")

    def handle(self, *args: Any, **options: Any) -> None:
        with suppress(KeyboardInterrupt), StandIn(services.free_port(services.LOOPBACK, options["port"])) as standin:
            self.say("Launch with this address as the endpoint, then open it to work on the HITs. Ctrl-C stops it.")
            print(standin.url, flush=True)
            signal.pause()
