"""ETag and If-Match, with which a program avoids overwriting what it hasn't seen.

A tag has two parts: the study's revision, and a hash of what the route lets one edit. A write goes ahead if either is
unchanged. So a worker's submission doesn't stand in the way of a new rubric, while any change stops a launch.
"""

import hashlib
from collections.abc import Callable

from django.utils.http import parse_etags

from qaeval.errors import Stale
from qaeval.models import Study


def tag(study: Study, editable: object) -> str:
    return f'"{study.revision}.{_hash(editable)}"'


def check(header: str, editable: Callable[[Study], object]) -> Callable[[Study], None]:
    """For `locking.expecting`."""
    seen = [each.removeprefix("W/").strip('"').partition(".") for each in parse_etags(header)]

    def matches(study: Study) -> None:
        content = _hash(editable(study))
        if not any(revision in ("*", study.revision) or (content and then == content) for revision, _, then in seen):
            raise Stale("This has changed since the reply that your If-Match came from, so nothing was done.")

    return matches


def _hash(editable: object) -> str:
    return "" if editable is None else hashlib.sha256(repr(editable).encode()).hexdigest()[:16]
