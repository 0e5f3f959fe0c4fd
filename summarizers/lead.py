"""LEAD: the first sentences of the article."""

from summarizers import Document, Settings, Summary


def summarize(document: Document, settings: Settings) -> Summary:
    return document.extract(range(min(settings.sentences_for(document), len(document.sentences))))
