"""Signs that a task may not have been done in earnest. They flag work for a person; nothing acts on them."""

from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

from qaeval.models import Assignment, Study
from qaeval.models.material import NO_SUMMARY
from qaeval.phrases import count
from qaeval.studies.crowd import answer_signals
from qaeval.studies.material import summaries

LOOKUP = answer_signals.LOOKUP


class Signal(NamedTuple):
    kind: str
    text: str
    """It names no system, and no other worker."""


def of(study: Study) -> dict[int, list[Signal]]:
    """The signals of each flagged assignment, by its id."""
    ready = summaries.ready(study).exclude(system__name=NO_SUMMARY)
    texts = {(d, s): " ".join(sentences) for d, s, sentences in ready.values_list("document", "system", "sentences")}
    answers, found = answer_signals.Answers(study), {}
    for work in study.assignments.filter(Assignment.SUBMITTED).defer("draft", "handback"):
        summary = texts.get((work.document_id, work.system_id))
        length = len((summary or "").split()) + answers.words_asked(work)
        if flags := [*_behaviour(study, work, length), *starmap(Signal, answers.signals(work, summary))]:
            found[work.pk] = flags
    return found


def _behaviour(study: Study, work: Assignment, length: int) -> Iterator[Signal]:
    """`length` is the number of words that the worker had to read."""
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
