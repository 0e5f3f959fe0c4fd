"""Systems by name. A system's code is imported only when it runs, so listing them stays cheap."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name

from summarizers.text import has_word
from summarizers.types import Document, Settings, SummarizerError, Summary


@dataclass(frozen=True)
class Summarizer:
    name: str
    description: str
    function: str
    """`module:name` of a function from (Document, Settings) to Summary."""
    sees_gold: bool = False

    def summarize(self, document: Document, settings: Settings | None = None) -> Summary:
        if not document.sentences:
            raise SummarizerError("The article is empty.")
        if not self.sees_gold:
            document = replace(document, highlights=())
        elif not document.highlights:
            raise SummarizerError(f"{self.name} needs a gold summary, and this document has no highlights.")
        summary: Summary = resolve_name(self.function)(document, settings or Settings())
        if not any(map(has_word, summary.sentences)):
            raise SummarizerError(f"{self.name} kept no word of this document.")
        return summary


SUMMARIZERS = (
    Summarizer("lead", "The article's first sentences: 3 for CNN, 4 for DailyMail.", "summarizers.lead:summarize"),
)
