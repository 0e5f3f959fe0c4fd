"""Question-answering studies that show which system's summaries inform a reader.

`__all__` is the Python interface, which docs/python.md describes. Call `setup` before using a study.
"""

import os
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from qaeval import compat
from qaeval.errors import FileError, QaevalError

__version__ = "0.2.0"

# Each is imported when it is first used: most need Django to be set up, and some are slow to import.
_INTERFACE = {
    "create_study": "qaeval.studies.core.access:create",
    "get_study": "qaeval.studies.core.access:get",
    "load": "qaeval.studies.transfer.loading:load",
    "configure": "qaeval.studies.lifecycle.configuration:change",
    "generate": "qaeval.studies.material.generation:add",
    "next_step": "qaeval.studies.lifecycle.steps:next_step",
    "launch": "qaeval.recruiters.registry:launch",
    "move": "qaeval.studies.lifecycle.lifecycle:move",
    "waiting": "qaeval.runtime.services:job_waiter",
    "Findings": "qaeval.studies.results.findings:Findings",
    "export": "qaeval.studies.publishing.exports:as_text",
    "load_grader": "qaeval.grading.grader:load",
    "Item": "qaeval.grading.grader:Item",
}
__all__ = ["FileError", "QaevalError", "__version__", "setup"]
__all__ += _INTERFACE

compat.install()


def setup() -> None:
    """Open the installation that the environment names, and create or upgrade its database."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "qaeval.settings"
    import_module("django").setup()
    import_module("qaeval.runtime.first_use").migrate()


def __getattr__(name: str) -> Any:
    if name not in _INTERFACE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(_INTERFACE[name])
