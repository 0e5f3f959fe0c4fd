"""Signs that a task may not have been done in earnest. They flag work for a person; nothing acts on them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from qaeval.grading.normalise import normalise
from qaeval.models import Answer, Assignment, Study
from qaeval.models.material import NO_SUMMARY
from qaeval.phrases import count
from qaeval.studies.material import summaries
from summarizers.rouge.stems import words

LOOKUP = "look-up"
_LONG_ANSWER = 8
"""Words. Shorter answers are often the same by chance."""
_SMALL_WORDS = frozenset(["the", "a", "an", "of", "in", "on", "at", "to", "and", "for", "by", "was", "is", "it"])


class Signal(NamedTuple):
    kind: str
    text: str
    """It names no system, and no other worker."""


@dataclass
class _Task:
    assignment: Assignment
    summary: str | None
    """None under the no-summary condition, or where the summary isn't stored."""
    answers: list[dict[str, Any]] = field(default_factory=list)


def of(study: Study) -> dict[int, list[Signal]]:
    """The signals of each flagged assignment, by its id."""
    ready = summaries.ready(study).exclude(system__name=NO_SUMMARY)
    texts = {(d, s): " ".join(sentences) for d, s, sentences in ready.values_list("document", "system", "sentences")}
    finished = study.assignments.filter(Assignment.SUBMITTED).defer("draft", "handback")
    tasks = {a.pk: _Task(a, texts.get((a.document_id, a.system_id))) for a in finished}
    authors: dict[str, set[int]] = defaultdict(set)
    fields = ["assignment", "text", "mark", "question__text"]
    for answer in Answer.objects.of(study).with_marks().values(*fields):
        if task := tasks.get(answer["assignment"]):
            task.answers.append(answer := {**answer, "plain": normalise(answer["text"])})
            if len(answer["plain"].split()) >= _LONG_ANSWER:
                authors[answer["plain"]].add(task.assignment.worker_id)
    found = {pk: [*_behaviour(study, task), *_wording(task, authors)] for pk, task in tasks.items()}
    return {pk: flags for pk, flags in found.items() if flags}


def _behaviour(study: Study, task: _Task) -> Iterator[Signal]:
    work = task.assignment
    length = len(" ".join([task.summary or "", *(answer["question__text"] for answer in task.answers)]).split())
    if work.seconds is not None and work.seconds < 60 * length / study.fastest_reading:
        yield Signal(
            "fast", f"Done in {work.seconds:.0f} s, faster than reading at {study.fastest_reading} words a minute."
        )
    if work.pastes:
        yield Signal("paste", f"Pasted {count(work.pastes, 'time')}. Copying from the summary counts too.")
    if work.away_seconds > study.longest_away:
        yield Signal("away", f"Away from the tab for {work.away_seconds:,} s.")
    if work.checks_failed:
        yield Signal("attention", f"Failed {work.checks_failed} of {count(len(work.checks), 'attention check')}.")


def _wording(task: _Task, authors: dict[str, set[int]]) -> Iterator[Signal]:
    # "The summary doesn't say" everywhere is no signal: it is the right answer to a bad summary.
    plain = [answer["plain"] for answer in task.answers]
    if len(plain) > 1 and len(set(plain)) == 1 and plain[0]:
        yield Signal("same", "The same answer to every question.")
    summary = normalise(task.summary or "")
    if copied := sum(len(authors.get(text, ())) > 1 and text not in summary for text in plain):
        yield Signal("copied", f"{count(copied, 'long answer')} identical to another worker's, and not in the summary.")
    if task.summary is not None and (unfounded := sum(_is_unfounded(a, task.summary) for a in task.answers)):
        yield Signal(LOOKUP, f"{count(unfounded, 'right answer')} that the summary doesn't contain.")


def _is_unfounded(answer: dict[str, Any], summary: str) -> bool:
    """A right answer, most of whose words are in neither the summary nor the question."""
    if answer["mark"] != 1:
        return False
    typed = _roots(answer["text"]) - _roots(answer["question__text"])
    return 2 * len(typed & _roots(summary)) < len(typed)


def _roots(text: str) -> set[str]:
    return {word.removesuffix("s")[:5] for word in words(text) if word not in _SMALL_WORDS}
