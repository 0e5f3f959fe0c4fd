"""Where the groups of answers stand in the marking, counted for each question."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Min, QuerySet, Sum
from django.db.models.functions import Coalesce

from qaeval.models import Answer, AnswerGroup, GroupCount, Mark, MarkSource, Study
from qaeval.studies.core import changes

Round = Mark.Round
GRADER = "grader: "
"""How the marker of a settled mark starts. The grader's name follows."""


class Standing(NamedTuple):
    unmarked: bool
    """It waits for a first mark, if only as a check."""
    unsuggested: bool
    spared_by: str
    """The source of the mark that saves a person the work."""
    audited: bool
    agreed: bool
    """In the audit."""
    first: str | None
    """The first marker's name."""
    second: str | None
    first_mark: float | None
    """Only once there is a second."""
    second_mark: float | None
    settled: bool

    @property
    def is_disputed(self) -> bool:
        return None not in (self.first, self.second) and not self.settled and self.first_mark != self.second_mark

    def is_in(self, round: str, marker: str) -> bool:
        if round == Round.SECOND:
            return self.first not in (None, marker) and self.second in (None, marker)
        return self.is_disputed or self.settled if round == Round.SETTLING else True

    def waits(self, round: str, marker: str) -> bool:
        if round == Round.SECOND:
            return self.is_in(round, marker) and self.second is None
        return self.is_disputed if round == Round.SETTLING else self.unmarked


class Total(NamedTuple):
    standing: Standing
    groups: int
    answers: int


def totals(study: Study) -> list[Total]:
    """From the stored counts, so it costs little however large the study is."""
    changes.catch_up(study, changes.Topic.MARKING, GroupCount, _counts)
    rows = GroupCount.objects.filter(study=study).values_list("standing")
    sums = list(rows.annotate(Min("question"), Sum("groups"), Sum("answers")))
    examples = GroupCount.objects.filter(
        study=study, standing__in=[row[0] for row in sums], question__in=[row[1] for row in sums]
    )
    facts = dict(examples.values_list("standing", "facts"))
    return [Total(Standing(*facts[name]), groups, answers) for name, _, groups, answers in sums if name in facts]


def questions(study: Study, having: Collection[Standing]) -> QuerySet[GroupCount, int]:
    """In order, the ids of the questions with a group that stands so. They repeat."""
    rows = GroupCount.objects.filter(study=study, standing__in=list(map(_name, having)))
    return rows.order_by("question_id").values_list("question", flat=True)


def afresh(study: Study, **which: Any) -> list[Total]:
    """From the answers themselves, for what is printed. `which` filters the groups."""
    found = of(AnswerGroup.objects.filter(question__document__study=study, **which))
    return [Total(standing, 1, group["size"]) for group, standing in found]


def of(groups: QuerySet[AnswerGroup]) -> Iterator[tuple[dict[str, Any], Standing]]:
    """Those of the groups whose mark matters, each with its `pk`, `question`, `question__document` and `size`."""
    answers = Answer.objects.filter(group__in=groups).to_mark().values_list("group")
    sizes = {pk: rest for pk, *rest in answers.annotate(Count("pk"), Count("imported_mark"))}
    marks = (f"{mark}__{field}" for mark in ("automatic_mark", "second_mark") for field in ("value", "marker"))
    for group in groups.values(
        *("pk", "question", "question__document", "grader", "audited", "disputed_mark", "person_mark__value", *marks),
        "automatic_mark__source",
        first=Coalesce("disputed_mark__marker", "person_mark__marker"),
        first_mark=Coalesce("disputed_mark__value", "person_mark__value"),
    ):
        if group["pk"] in sizes:
            size, imported = sizes[group["pk"]]
            yield {**group, "size": size}, _standing(dict(group), imported == size)


def _standing(group: dict[str, Any], all_imported: bool) -> Standing:
    source, marker = group["automatic_mark__source"] or "", group["automatic_mark__marker"] or ""
    by_grader, untouched = marker.startswith(GRADER), group["first"] is None
    spared = untouched and not group["audited"] and (source == MarkSource.RULE or by_grader)
    audited, second = by_grader and group["audited"], group["second_mark__marker"]
    return Standing(
        unmarked=untouched and (group["audited"] or not (source or all_imported)),
        unsuggested=not group["grader"] and (source, marker) != (MarkSource.RULE, ""),
        spared_by=source if spared else "",
        audited=audited,
        agreed=audited and group["person_mark__value"] == group["automatic_mark__value"],
        first=group["first"],
        second=second,
        first_mark=None if second is None else group["first_mark"],
        second_mark=group["second_mark__value"],
        settled=group["disputed_mark"] is not None,
    )


def _counts(study: Study, documents: Sequence[int]) -> Iterator[GroupCount]:
    groups, answers = Counter[tuple[int, int, Standing]](), Counter[tuple[int, int, Standing]]()
    for group, standing in of(AnswerGroup.objects.filter(question__document__in=documents)):
        groups[key := (group["question__document"], group["question"], standing)] += 1
        answers[key] += group["size"]
    for key, number in groups.items():
        document, question, standing = key
        place = {"study_id": study.pk, "document_id": document, "question_id": question}
        yield GroupCount(**place, standing=_name(standing), facts=standing, groups=number, answers=answers[key])


def _name(standing: Standing) -> str:
    return hashlib.sha256(repr(tuple(standing)).encode()).hexdigest()[:16]
