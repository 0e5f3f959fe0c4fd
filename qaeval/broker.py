"""The default Celery broker: kombu's file transport, with messages that appear whole or not at all.

kombu creates a message's file and then writes to it. A worker that takes the file in between fails to parse it.
"""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        unfinished = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid.uuid4().hex}.part"
        unfinished.write_text(dumps(message), encoding="utf-8")
        unfinished.rename(unfinished.with_suffix(f".{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
