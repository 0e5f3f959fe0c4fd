"""Eight invented news articles, so that the demo needs no download."""

from dataclasses import replace

from qaeval.datasets import bundled
from qaeval.formats.kinds.records import read_documents
from qaeval.models.wording import INSTRUCTIONS
from qaeval.studies.material.outcome import Outcome

NOTES = (
    "The articles, highlights and questions are model-written fiction. Their people, places and events are invented."
)


def build(slug: str, actor: str = "") -> list[Outcome]:
    records = [
        replace(record, document=replace(record.document, source="fiction"))
        for record in read_documents(bundled.DATA / "fiction")
    ]
    instructions = f"{INSTRUCTIONS}\n\nThe news stories in this study are fiction."
    return bundled.build(
        slug, "fiction", records, actor, name="Demo: fictional news", notes=NOTES, instructions=instructions
    )
