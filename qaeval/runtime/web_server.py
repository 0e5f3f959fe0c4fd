"""The web server process: Granian."""

import os
import signal
import sys

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from qaeval.runtime.children import when_parent_lets_go


def main(host: str, port: int) -> None:
    when_parent_lets_go(lambda: os.kill(os.getpid(), signal.SIGTERM))
    Granian(
        "qaeval.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=int(os.environ.get("QAEVAL_WEB_PROCESSES") or 2),
        blocking_threads=4,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_level=LogLevels.error,
    ).serve()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
