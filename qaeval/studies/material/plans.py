"""Changing a draft from a file: worked out with no lock held, and then written in one short transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from qaeval.models import Study
from qaeval.studies.core import access, sql
from qaeval.studies.material.outcome import Outcome


@dataclass(frozen=True)
class Plan:
    """Making one checks everything and changes nothing, so it serves as a preview."""

    outcome: Outcome
    write: Callable[[], None]


@contextmanager
def written(study: Study, make: Callable[[], Plan], actor: str = "") -> Iterator[Outcome]:
    """Whatever the caller does inside shares the transaction. If the study changes meanwhile, it is planned again."""
    while True:
        with sql.snapshot():
            study.refresh_from_db()
            seen, plan = study.revision, make()
        with access.locked(study, changes=False):
            if study.revision == seen:
                with access.editing(study):
                    plan.write()
                    for removal in plan.outcome.removals:
                        access.log(study, f"Removed {removal}.", actor)
                    yield plan.outcome
                return


def carry_out(study: Study, make: Callable[[], Plan], actor: str = "") -> Outcome:
    with written(study, make, actor) as outcome:
        return outcome
