"""Finding, creating and locking a study."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from qaeval.errors import QaevalError
from qaeval.models import Event, Study, Team
from qaeval.phrases import listing
from qaeval.studies.core.locking import locked as locked


def get(slug: str) -> Study:
    study = Study.objects.filter(slug=slug).first()
    if study is None:
        known = listing(Study.objects.order_by("-pk").values_list("slug", flat=True), most=10)
        raise QaevalError(f"There is no study called {slug!r}." + (f" There are: {known}." if known else ""))
    return study


def get_or_create(slug: str, **defaults: str) -> Study:
    """Call this inside the transaction that fills the study, so that a failure leaves no empty one behind."""
    study = Study.objects.filter(slug=slug).first()
    if study is None:
        check_new_slug(slug)
        study = Study.objects.create(team=Team.default(), slug=slug, **{"name": slug, **defaults})
    return study


def check_new_slug(slug: str) -> None:
    if not re.fullmatch(r"[-\w]{1,80}", slug, re.ASCII):
        raise QaevalError(f"{slug!r} can't name a study. Use up to 80 letters, digits, - and _.")
    if Study.objects.filter(slug=slug).exists():
        raise QaevalError(f"There is already a study called {slug!r}.")


def free_slug(wanted: str) -> str:
    """`wanted`, or the first of wanted-2, wanted-3 ... that no study has."""
    slugs = (wanted[:74] + (f"-{number}" if number > 1 else "") for number in count(1))
    return next(slug for slug in slugs if not Study.objects.filter(slug=slug).exists())


@contextmanager
def editing(study: Study) -> Iterator[None]:
    """`locked`, for a change that only a draft allows."""
    with locked(study):
        if not study.is_draft:
            raise QaevalError(
                f"{study.slug} has been launched, so its documents, questions and summaries are frozen. "
                "Clone it to change them."
            )
        yield


def log(study: Study, text: str, actor: str = "", *, amendment: bool = False) -> None:
    Event.objects.create(study=study, text=text, actor=actor, amendment=amendment)
