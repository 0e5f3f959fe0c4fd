"""Summarizers that other packages add."""

import logging
from functools import cache
from importlib.metadata import entry_points

from summarizers.registry import Summarizer

GROUP = "qaeval.summarizers"

logger = logging.getLogger(__name__)


@cache
def installed() -> tuple[Summarizer, ...]:
    """A broken package is reported and left out, so that it can't take the other systems with it."""
    found = []
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        try:
            summarizer = entry.load()
        except Exception as error:
            logger.warning("The summarizer %s (%s) can't be loaded: %r", entry.name, entry.value, error)
            continue
        if isinstance(summarizer, Summarizer):
            found.append(summarizer)
        else:
            logger.warning("The entry point %s (%s) is not a summarizers.Summarizer.", entry.name, entry.value)
    return tuple(found)
