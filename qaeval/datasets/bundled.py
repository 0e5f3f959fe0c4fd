"""Building a study from documents and a bundled file of questions."""

from collections.abc import Sequence
from pathlib import Path

from django.db import transaction

from qaeval.formats.kinds.records import DocumentRecord, read_questions
from qaeval.studies.core import access
from qaeval.studies.material import documents, questions
from qaeval.studies.material.outcome import Outcome

DATA = Path(__file__).parent / "data"


def build(
    slug: str, folder: str, records: Sequence[DocumentRecord], actor: str, *, origin: str = "", **defaults: str
) -> list[Outcome]:
    with transaction.atomic():
        study = access.get_or_create(slug, **defaults)
        outcomes = [
            documents.add(study, records),
            questions.add(study, read_questions(DATA / folder / "questions.csv")),
        ]
        access.log(study, " ".join([f"Loaded the {folder} set.", *map(str, outcomes), origin]).strip(), actor)
    return outcomes
