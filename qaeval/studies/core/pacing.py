"""Long work under a study's lock, cut into steps between which the workers get their turns."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from qaeval.models import Study
from qaeval.studies.core.locking import locked

ROWS = 500
"""About as many as one step should write."""
_REST = 0.25
"""Of a step's time. Whoever waits for the lock finds it free then."""


class Pace:
    def __init__(self, study: Study) -> None:
        self.study = study
        self._next = 0.0

    @contextmanager
    def step(self) -> Iterator[None]:
        """For changes that nobody can see."""
        if (rest := self._next - time.monotonic()) > 0 and not transaction.get_connection().in_atomic_block:
            time.sleep(rest)
        with locked(self.study, changes=False):
            began = time.monotonic()
            yield
        self._next = (now := time.monotonic()) + _REST * (now - began)
