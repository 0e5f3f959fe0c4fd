"""The signals that come from reading a worker's answers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from qaeval.grading.normalise import normalise
from qaeval.models import Answer, Assignment, Study
from qaeval.phrases import count
from summarizers.rouge.stems import words

LOOKUP = "look-up"
_LONG_ANSWER = 8
"""Words. Shorter answers are often the same by chance."""
_SMALL_WORDS = frozenset(["the", "a", "an", "of", "in", "on", "at", "to", "and", "for", "by", "was", "is", "it"])


class Answers:
    def __init__(self, study: Study) -> None:
        self._by_task: dict[int, list[dict[str, Any]]] = defaultdict(list)
        self._authors: dict[str, set[int]] = defaultdict(set)
        fields = ["assignment", "assignment__worker", "text", "mark", "question__text"]
        for answer in Answer.objects.of(study).with_marks().values(*fields):
            self._by_task[answer["assignment"]].append({**answer, "plain": (plain := normalise(answer["text"]))})
            if len(plain.split()) >= _LONG_ANSWER:
                self._authors[plain].add(answer["assignment__worker"])

    def words_asked(self, work: Assignment) -> int:
        return sum(len(answer["question__text"].split()) for answer in self._by_task[work.pk])

    def signals(self, work: Assignment, summary: str | None) -> Iterator[tuple[str, str]]:
        """Kinds with their texts. `summary` is None under the no-summary condition, or where it isn't stored."""
        answers, read = self._by_task[work.pk], normalise(summary or "")
        plain = [answer["plain"] for answer in answers]
        # "The summary doesn't say" everywhere is no signal: it is the right answer to a bad summary.
        if len(plain) > 1 and len(set(plain)) == 1 and plain[0]:
            yield "same", "The same answer to every question."
        if copied := sum(len(self._authors.get(text, ())) > 1 and text not in read for text in plain):
            yield "copied", f"{count(copied, 'long answer')} identical to another worker's, and not in the summary."
        if summary is not None and (unfounded := sum(_is_unfounded(answer, summary) for answer in answers)):
            yield LOOKUP, f"{count(unfounded, 'right answer')} that the summary doesn't contain."


def _is_unfounded(answer: dict[str, Any], summary: str) -> bool:
    """A right answer, most of whose words are in neither the summary nor the question."""
    if answer["mark"] != 1:
        return False
    typed = _roots(answer["text"]) - _roots(answer["question__text"])
    return 2 * len(typed & _roots(summary)) < len(typed)


def _roots(text: str) -> set[str]:
    return {word.removesuffix("s")[:5] for word in words(text) if word not in _SMALL_WORDS}
