"""A study's settings, and deleting it."""

from collections.abc import Mapping
from typing import Any

from qaeval.errors import QaevalError
from qaeval.models import Study
from qaeval.studies.core.access import locked, log
from qaeval.studies.marking import suggestions
from qaeval.studies.material import generation

MARKING = ("marking", "audit_percent")
ALWAYS_EDITABLE = ("name", "notes", "rubric", *MARKING)
WORKER_TEXTS = ("title", "instructions", "consent")
DESIGN = (
    "workers_per_summary",
    "tasks_per_worker",
    "task_minutes",
    "exclude_earlier_readers",
    "default_sentences",
    "typography",
)
QUALITY = ("practice", "attention_checks", "fastest_reading", "longest_away")
FROZEN_AT_LAUNCH = WORKER_TEXTS + DESIGN + QUALITY


def change(study: Study, values: Mapping[str, Any], actor: str = "") -> None:
    with locked(study):
        changed = {name: value for name, value in values.items() if getattr(study, name) != value}
        allowed = ALWAYS_EDITABLE + (FROZEN_AT_LAUNCH if study.is_draft else ())
        if frozen := [name for name in changed if name not in allowed]:
            raise QaevalError(f"This can't change now: {', '.join(frozen)}. Clone the study to change it.")
        if "default_sentences" in changed:
            generation.set_default_sentences(study, changed["default_sentences"])
        for name, value in changed.items():
            setattr(study, name, value)
        study.save()
        if changed.keys() & MARKING:
            suggestions.apply(study)
            if study.marking == Study.Marking.ASSISTED:
                suggestions.request(study)
        if changed:
            now = f" {study.get_marking_display()}." if "marking" in changed else ""
            now += f" The rubric now reads: {study.rubric}" if "rubric" in changed else ""
            log(study, f"Changed the settings: {', '.join(changed).replace('_', ' ')}.{now}", actor)


def can_delete(study: Study) -> bool:
    """A study that people were let into is kept: it holds their answers, and the record of what they have read."""
    return study.is_draft or study.simulated


def delete(study: Study) -> None:
    with locked(study):
        if not can_delete(study):
            raise QaevalError("A study that was launched for people can't be deleted.")
        study.ledger.all().delete()
        study.delete()
