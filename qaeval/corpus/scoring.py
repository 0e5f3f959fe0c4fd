"""ROUGE of a file of summaries against a file of documents."""

from collections import defaultdict
from collections.abc import Sequence

from qaeval.errors import FileError
from qaeval.formats.files.reading import Source
from qaeval.formats.kinds.records import SummaryRecord, read_gold_summaries
from qaeval.phrases import quoted
from summarizers.rouge import Reference, Scores


def score(
    summaries: Sequence[SummaryRecord], documents: Source, *, skip_unknown: bool = False
) -> dict[str, dict[str, Scores]]:
    """Each system's scores by document."""
    by_document: dict[str, dict[str, SummaryRecord]] = defaultdict(dict)
    for record in summaries:
        if by_document[record.document].setdefault(record.system, record).sentences != record.sentences:
            raise record.place.error(f"an earlier row has another summary of this document by {record.system}.")

    scores: dict[str, dict[str, Scores]] = {record.system: {} for record in summaries}
    seen: dict[str, list[str]] = {}
    for place, key, highlights in read_gold_summaries(documents):
        if key not in by_document:
            continue
        if seen.setdefault(key, highlights) != highlights:
            raise place.error(f"an earlier row has the id {quoted(key)} and another gold summary.")
        if not (reference := Reference(highlights)).tokens:
            lack = "has none of the letters a-z or digits, which are all that ROUGE reads" if highlights else "is empty"
            raise place.error(f"the gold summary of {quoted(key)} {lack}.")
        for system, record in by_document[key].items():
            scores[system][key] = reference.score(record.sentences)

    if not skip_unknown and (unknown := next((record for record in summaries if record.document not in seen), None)):
        cause = f"{documents.name} has no document {quoted(unknown.document)}. --skip-unknown leaves such rows out."
        raise unknown.place.error(cause)
    if not seen:
        raise FileError(summaries[0].place.file, f"no row is for a document of {documents.name}.")
    return {system: by_key for system, by_key in scores.items() if by_key}
