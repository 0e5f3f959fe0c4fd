"""The gold summary itself: the most that readers can learn, since the questions come from it."""

from summarizers import Document, Settings, Summary


def summarize(document: Document, settings: Settings) -> Summary:
    return Summary(document.highlights)
