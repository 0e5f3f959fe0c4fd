"""Summaries as workers see them."""

import json
from collections.abc import Mapping

from qaeval.models import Document, Study, Summary
from qaeval.studies.core import sql
from qaeval.studies.material import summaries, telltales
from summarizers import typography

Restyled = Mapping[int, list[str]]


def shown(study: Study, summary: Summary, document: Document | None = None) -> list[str]:
    """Launching fixes this text. Until then it follows the study's setting."""
    if summary.shown is not None:
        return list(summary.shown)
    if study.typography == Study.Typography.UNCHANGED:
        return list(summary.sentences)
    article = (document or summary.document).sentences
    return typography.uniform(summary.sentences, article, lower=study.typography == Study.Typography.LOWER)


def restyled(study: Study) -> Restyled:
    """What launching would fix, by the summaries' ids. It is slow, so work it out before taking the lock."""
    if study.typography == Study.Typography.UNCHANGED:
        return {}
    ready = summaries.ready(study).select_related("document").order_by("document_id")
    return {summary.pk: shown(study, summary) for summary in ready}


def freeze(study: Study, texts: Restyled | None = None) -> None:
    texts = restyled(study) if texts is None else texts
    sql.each("UPDATE qaeval_summary SET shown = %s WHERE id = %s", ((json.dumps(t), pk) for pk, t in texts.items()))


def warning(study: Study) -> str:
    if study.typography != Study.Typography.UNCHANGED:
        return ""
    texts = summaries.ready(study).filter(words__gt=0).order_by("pk")
    return telltales.warning(texts.values_list("system__name", "sentences"))
