"""The web server process: Granian."""

import os
import signal
import sys
from importlib import import_module

from django.conf import settings
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from qaeval.runtime.children import lasting_imports, when_parent_lets_go


def main(host: str, port: int, processes: int = 0) -> None:
    when_parent_lets_go(lambda: os.kill(os.getpid(), signal.SIGTERM))
    # A submission lets go of the interpreter at each statement. Beside a long request it would wait 5 ms every time.
    sys.setswitchinterval(0.0005)
    with lasting_imports():  # Once, here: the processes that are forked from this one share the result.
        import_module("qaeval.wsgi")
        import_module(settings.ROOT_URLCONF)
    connections.close_all()
    Granian(
        "qaeval.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes or settings.QAEVAL_WEB_PROCESSES,
        blocking_threads=4,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_level=LogLevels.error,
    ).serve()


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
