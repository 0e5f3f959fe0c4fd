"""Systems, and summaries that were made elsewhere."""

import dataclasses
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from qaeval.errors import QaevalError
from qaeval.formats.kinds.records import SummaryRecord
from qaeval.models import Job, Study, Summary, System
from qaeval.models.material import NO_SUMMARY
from qaeval.phrases import count, quoted
from qaeval.studies.core.access import editing
from qaeval.studies.core.chunks import chunks
from qaeval.studies.material import documents, lookalikes, misalignment
from qaeval.studies.material.outcome import Outcome
from summarizers import rouge
from summarizers.text import count_words, has_word
from summarizers.typography import detokenize


def ready(study: Study) -> QuerySet[Summary]:
    return Summary.objects.filter(system__study=study, state=Summary.State.READY)


def measures(sentences: Sequence[str], highlights: Sequence[str]) -> dict[str, Any]:
    """The fields that follow from a summary's text. There is no ROUGE without a gold summary that it can read."""
    reference = _reference(tuple(highlights))
    return {"words": count_words(sentences)} | (reference.score(sentences)._asdict() if reference.tokens else {})


@lru_cache(maxsize=64)
def _reference(highlights: tuple[str, ...]) -> rouge.Reference:
    return rouge.Reference(highlights)


def add(
    study: Study,
    records: Sequence[SummaryRecord],
    *,
    replace: bool = False,
    skip_unknown: bool = False,
    as_typed: bool = False,
) -> Outcome:
    """With `replace`, the records become all the summaries of the systems that they name.

    Tokenised summaries are turned back into ordinary text, unless `as_typed`.
    """
    outcome = Outcome("summaries")
    with editing(study):
        ids = documents.ids_by_key(study)
        if skip_unknown:
            kept = [record for record in records if record.document in ids]
            if not kept:
                raise QaevalError(f"{records[0].place.file}: no row is for a document of this study.")
            outcome.skipped, records = len(records) - len(kept), kept
        typed, records = records, [record if as_typed or record.provenance else _as_text(record) for record in records]
        names = dict.fromkeys(record.system for record in records)
        outcome.warnings += lookalikes.warnings("system", names, study.systems.values_list("name", flat=True))
        systems = {name: study.systems.get_or_create(name=name)[0] for name in names}
        known = {(s.document_id, s.system_id): s for s in Summary.objects.filter(system__in=systems.values())}
        wanted: dict[tuple[int, int], Summary] = {}
        for record in records:
            system = systems[record.system]
            if system.name == NO_SUMMARY and record.sentences:
                raise record.place.error(f"{NO_SUMMARY} is the control condition, which has no text. Use another name.")
            hint = "Load it first, or skip the rows of unknown documents."
            key = (documents.id_for(record.document, ids, record.place, hint), system.pk)
            twin = wanted.get(key) or known.get(key)
            if twin and twin.state == Summary.State.READY and twin.sentences == record.sentences:
                wanted[key] = twin
                outcome.unchanged += 1
            elif key in wanted:
                raise record.place.error(f"an earlier row has another summary of this document by {system.name}.")
            elif system.generated:
                raise record.place.error(f"{quoted(system.name)} is generated in this study. Use another name.")
            elif twin and not replace:
                raise record.place.error(
                    f"the study has another summary of this document by {system.name}. "
                    "Use another system name, or replace the summaries."
                )
            else:
                wanted[key] = _imported(key, record)
        if replace:
            outcome.removed = _remove(study, [s for key, s in known.items() if wanted.get(key) is not s])
        new = [summary for summary in wanted.values() if summary.pk is None]
        _measure(study, new)
        outcome.added = sum(len(Summary.objects.bulk_create(some)) for some in chunks(new))
    if strays := misalignment.warning(records, dict(study.documents.values_list("key", "sentences"))):
        outcome.warnings.append(strays)
    if joined := sum(before is not after for before, after in zip(typed, records, strict=True)):
        outcome.warnings.append(f"Turned tokens back into text in {count(joined, 'summary', 'summaries')}.")
    if empty := sum(not any(map(has_word, record.sentences)) for record in records if record.system != NO_SUMMARY):
        outcome.warnings.append(f"{count(empty, 'empty summary', 'empty summaries')}. The study can't launch with any.")
    return outcome


def remove_system(system: System) -> None:
    with editing(system.study):
        if system.assignments.exists():
            raise QaevalError(f"{system.name} has answers, so it must stay. Clone the study instead.")
        system.study.jobs.filter(kind=Job.Kind.GENERATE, target=system.name).delete()
        system.delete()


def _as_text(record: SummaryRecord) -> SummaryRecord:
    sentences = detokenize(record.sentences)
    return record if sentences == record.sentences else dataclasses.replace(record, sentences=sentences)


def _imported(key: tuple[int, int], record: SummaryRecord) -> Summary:
    return Summary(
        document_id=key[0],
        system_id=key[1],
        state=Summary.State.READY,
        sentences=record.sentences,
        provenance=record.provenance or {"file": record.place.file},
    )


def _measure(study: Study, summaries: list[Summary]) -> None:
    """Document by document, so that each gold summary is prepared once."""
    highlights = dict(study.documents.values_list("pk", "highlights"))
    for summary in sorted(summaries, key=lambda summary: summary.document_id):
        for name, value in measures(summary.sentences, highlights[summary.document_id]).items():
            setattr(summary, name, value)


def _remove(study: Study, summaries: list[Summary]) -> int:
    answered = set(study.assignments.values_list("document", "system"))
    for summary in summaries:
        if (summary.document_id, summary.system_id) in answered:
            raise QaevalError(f"The summary by {summary} has answers, so it must stay. Clone the study instead.")
    for some in chunks(summaries):
        Summary.objects.filter(pk__in=[summary.pk for summary in some]).delete()
    return len(summaries)
