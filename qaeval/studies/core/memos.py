"""What takes long to work out, kept until the study changes."""

import hashlib
from collections.abc import Callable
from typing import TypeVar

from django.core.cache import cache

from qaeval import __version__
from qaeval.models import Study

Value = TypeVar("Value")


def recall(study: Study, name: object, work_out: Callable[[], Value]) -> Value:
    """`name` must print as all that the value depends on, besides the study. Never call this under the lock."""
    key = hashlib.sha256(repr((__version__, study.public_key, name)).encode()).hexdigest()
    revision = study.revision
    if (kept := cache.get(key)) is None or kept[0] != revision:
        cache.set(key, kept := (revision, work_out()))
    value: Value = kept[1]
    return value


def forget() -> None:
    """For when something must not be kept at all."""
    cache.clear()
