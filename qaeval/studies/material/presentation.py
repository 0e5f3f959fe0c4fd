"""Summaries as workers see them."""

from collections import defaultdict
from collections.abc import Sequence

from qaeval.models import Document, Study, Summary
from qaeval.phrases import listing
from qaeval.studies.material import summaries
from summarizers import typography

_TRAITS = {
    "has no capitals": lambda sentences: all(sentence == sentence.lower() for sentence in sentences),
    "has spaces before punctuation": lambda sentences: any(map(typography.looks_tokenised, sentences)),
    "starts sentences in lower case": lambda sentences: any(sentence[0].islower() for sentence in sentences),
    "has no full stops": lambda sentences: all(sentence[-1].isalnum() for sentence in sentences),
}


def shown(study: Study, summary: Summary, document: Document | None = None) -> list[str]:
    """Launching fixes this text. Until then it follows the study's setting."""
    if summary.shown is not None:
        return list(summary.shown)
    if study.typography == Study.Typography.UNCHANGED:
        return list(summary.sentences)
    article = (document or summary.document).sentences
    return typography.uniform(summary.sentences, article, lower=study.typography == Study.Typography.LOWER)


def freeze(study: Study) -> None:
    if study.typography != Study.Typography.UNCHANGED:
        ready = list(summaries.ready(study).select_related("document"))
        for summary in ready:
            summary.shown = shown(study, summary)
        Summary.objects.bulk_update(ready, ["shown"], batch_size=200)


def warning(study: Study) -> str:
    """Names any trait that most summaries of one system have and most of another's lack."""
    if study.typography != Study.Typography.UNCHANGED:
        return ""
    by_system: dict[str, list[Sequence[str]]] = defaultdict(list)
    for name, sentences in (
        summaries.ready(study).filter(words__gt=0).order_by("pk").values_list("system__name", "sentences")
    ):
        by_system[name].append(sentences)
    found: dict[str, str] = {}
    for trait, has in _TRAITS.items():
        shares = {name: sum(map(has, texts)) / len(texts) for name, texts in by_system.items()}
        for name, share in shares.items():
            if share - min(shares.values()) > 0.5:
                found.setdefault(name, f"{name} {trait}")
    advice = "Choose uniform case and spacing in Settings, or load with --typography uniform."
    return f"Workers may tell systems apart, as {listing(found.values(), 3)}. {advice}" if found else ""
