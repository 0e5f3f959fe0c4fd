"""Marking by people, one group of identical answers at a time.

The first marker's mark is in force. A second marker's only measures agreement, until someone settles a disagreement.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from django.db.models import Count, F, Max, Min, Q, QuerySet

from qaeval.errors import QaevalError
from qaeval.grading.normalise import normalise
from qaeval.models import Answer, AnswerGroup, Mark, MarkSource, Question, Study
from qaeval.models.answers import MARKS
from qaeval.studies.core.access import locked

Round = Mark.Round
EXACT = Q(automatic_mark__source=MarkSource.RULE, automatic_mark__marker="")
"""Groups that are blank, or match an accepted answer."""
DISAGREED = Q(person_mark__isnull=False, second_mark__isnull=False, disputed_mark=None) & ~Q(
    person_mark__value=F("second_mark__value")
)
"""Groups on which two markers differ, and that nobody has settled."""


@dataclass(frozen=True)
class Card:
    """All that a marker learns of a group: no system and no worker."""

    id: int
    text: str
    answers: int
    mark: float | None = None
    marked_by: str = ""
    """Empty while it waits for this round's marker."""
    suggestion: float | None = None
    confidence: float | None = None
    reason: str = ""
    disagreement: tuple[tuple[str, float | None], ...] = ()
    """When settling: each marker, with their mark."""


@dataclass(frozen=True)
class Progress:
    groups: int
    unmarked: int

    @property
    def marked(self) -> int:
        return self.groups - self.unmarked


def groups(study: Study) -> QuerySet[AnswerGroup]:
    """Those whose mark matters."""
    return AnswerGroup.objects.filter(pk__in=Answer.objects.of(study).to_mark().values("group"))


def mark_as_person(
    study: Study, group: AnswerGroup, value: float | None, marker: str, round: str = Round.FIRST
) -> None:
    """Mark a group, or with None take this round's mark back. Either way the history grows by a row."""
    if value is not None and value not in MARKS:
        raise QaevalError("A mark is 1, 0.5 or 0.")
    with locked(study):
        group.refresh_from_db()
        first = group.disputed_mark or group.person_mark
        if round == Round.SECOND and (first is None or first.marker == marker):
            raise QaevalError("A second mark is for an answer that someone else has marked.")
        if round == Round.SETTLING and not (first and group.second_mark):
            raise QaevalError("Only an answer that two people have marked can be settled.")
        stored = Mark.objects.create(group=group, value=value, source=MarkSource.PERSON, marker=marker, round=round)
        mark = None if value is None else stored
        if round == Round.SECOND:
            group.second_mark = mark
        elif round == Round.SETTLING:
            group.person_mark, group.disputed_mark = (mark, first) if mark else (first, None)
        else:
            group.person_mark, group.disputed_mark = mark, None
        group.save(update_fields=["person_mark", "second_mark", "disputed_mark"])


def mark_as_model(study: Study, values: Mapping[AnswerGroup, float], marker: str) -> None:
    with locked(study):
        for group, value in values.items():
            group.automatic_mark = Mark.objects.create(group=group, value=value, source=MarkSource.MODEL, marker=marker)
            group.save(update_fields=["automatic_mark"])


def cards(question: Question, round: str = Round.FIRST, marker: str = "") -> list[Card]:
    """The distinct answers to a question. They are in alphabetical order, since arrival order hints at the system."""
    answers = Answer.objects.filter(question=question).to_mark().with_marks().values("group")
    in_force = {
        row["group"]: row
        for row in answers.annotate(
            size=Count("pk"), marked=Count("mark"), low=Min("mark"), high=Max("mark"), source=Max("marked_by")
        )
    }
    found = []
    for group in question.groups.filter(_in_round(round, marker)).select_related(
        "person_mark", "second_mark", "disputed_mark"
    ):
        if (row := in_force.get(group.pk)) is None:
            continue
        card = Card(group.pk, group.text, row["size"])
        if round != Round.FIRST:
            card = _later_card(card, group, round)
        elif group.person_mark or not group.audited:  # An audit must not see the mark that it checks.
            card = replace(card, suggestion=group.suggestion, confidence=group.confidence, reason=group.reason)
            if row["marked"] == row["size"]:
                card = replace(card, mark=row["low"] if row["low"] == row["high"] else None, marked_by=row["source"])
        found.append(card)
    return sorted(found, key=lambda card: normalise(card.text))


def progress(study: Study, round: str = Round.FIRST, marker: str = "") -> Progress:
    """Counts the groups that are for people to mark."""
    waiting = _waiting(study, round, marker)
    wanted = groups(study).filter(_in_round(round, marker))
    if round == Round.FIRST:
        wanted = wanted.filter(Q(pk__in=waiting.values("pk")) | Q(person_mark__isnull=False))
    return Progress(wanted.count(), waiting.count())


def question_ids(study: Study, round: str = Round.FIRST, marker: str = "") -> QuerySet[AnswerGroup, int]:
    """In order, the questions that have something to show in this round. They repeat."""
    return groups(study).filter(_in_round(round, marker)).order_by("question_id").values_list("question", flat=True)


def next_question_id(study: Study, after: int = 0, round: str = Round.FIRST, marker: str = "") -> int | None:
    """The next question with an answer that waits for a mark, going round to the start."""
    ids = _waiting(study, round, marker).order_by("question_id").values_list("question", flat=True)
    return ids.filter(question__gt=after).first() or ids.first()


def _in_round(round: str, marker: str) -> Q:
    if round == Round.SECOND:
        mine = Q(disputed_mark__marker=marker) | Q(disputed_mark=None, person_mark__marker=marker)
        untaken = Q(second_mark=None) | Q(second_mark__marker=marker)
        return Q(person_mark__isnull=False) & ~mine & untaken
    return DISAGREED | Q(disputed_mark__isnull=False) if round == Round.SETTLING else Q()


def _waiting(study: Study, round: str, marker: str) -> QuerySet[AnswerGroup]:
    if round == Round.FIRST:
        unmarked = Answer.objects.of(study).to_mark().unmarked().values("group")
        return groups(study).filter(Q(pk__in=unmarked) | Q(audited=True, person_mark=None))
    return groups(study).filter(_in_round(round, marker), Q(second_mark=None) if round == Round.SECOND else DISAGREED)


def _later_card(card: Card, group: AnswerGroup, round: str) -> Card:
    """A second marker sees neither the first one's mark nor the suggestion."""
    mark = group.second_mark
    if round == Round.SETTLING:
        both = (group.disputed_mark or group.person_mark, group.second_mark)
        card = replace(card, disagreement=tuple((one.marker, one.value) for one in both if one))
        mark = group.person_mark if group.disputed_mark else None
    return replace(card, mark=mark.value, marked_by=MarkSource.PERSON) if mark else card
