"""Systems by name. A system's code is imported only when it runs, so listing them stays cheap."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

from summarizers import Document, Settings, SummarizerError, Summary
from summarizers.settings import OPTIONS
from summarizers.text import has_word


@dataclass(frozen=True)
class Summarizer:
    name: str
    description: str
    function: str
    """`module:name` of a function from (Document, Settings) to Summary."""
    sees_gold: bool = False
    options: tuple[str, ...] = ()
    """The names in `settings.OPTIONS` that it heeds."""

    def parse(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Options as a user gave them, checked and typed. An empty one is left out, and so takes its default."""
        given = {name: value for name, value in values.items() if value not in (None, "")}
        if foreign := [name for name in given if name not in self.options]:
            raise SummarizerError(
                f"{self.name} has no option {foreign[0]}. It has {', '.join(self.options) or 'none'}."
            )
        return {name: OPTIONS[name].parse(value) for name, value in given.items()}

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
    Summarizer(
        "lead",
        "The article's first sentences: 3 for CNN, 4 for DailyMail.",
        "summarizers.lead:summarize",
        options=("sentences",),
    ),
)
