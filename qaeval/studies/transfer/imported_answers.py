"""Loading answers that were collected, or marked, elsewhere."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from django.db.models import F, OuterRef, Subquery

from qaeval.formats.kinds.records import AnswerRecord
from qaeval.models import Answer, Assignment, Document, Mark, MarkSource, Study, System, Worker
from qaeval.phrases import count, quoted
from qaeval.studies.core.access import locked
from qaeval.studies.core.chunks import chunks
from qaeval.studies.crowd import slots
from qaeval.studies.crowd.assigning import new_assignment
from qaeval.studies.crowd.identities import fingerprint
from qaeval.studies.marking import grouping, suggestions
from qaeval.studies.material import documents, lookalikes, questions
from qaeval.studies.material.outcome import Outcome
from qaeval.studies.results import caveats


def add(study: Study, records: Sequence[AnswerRecord]) -> Outcome:
    """Add answers and their marks. An answer that is already there is never overwritten, but takes a new mark."""
    with locked(study):
        _keep_simulated_apart(study, records)
        outcome = _Import(study).run(records)
        if not study.is_draft:
            slots.fill_with_imported(study)
        if study.marking == Study.Marking.ASSISTED:
            suggestions.request(study)
    outcome.warnings.extend(caveats.breaches(study, real_ids=True))
    return outcome


def _keep_simulated_apart(study: Study, records: Sequence[AnswerRecord]) -> None:
    """Simulated answers never share a study with people's. A draft takes on the kind of its first answer."""
    if study.is_draft and not study.assignments.exists():
        study.simulated = records[0].simulated
        study.save()
    for record in records:
        if record.simulated != study.simulated:
            kinds = ("a simulated answer", "people's") if record.simulated else ("a person's answer", "simulated")
            raise record.place.error(f"this is {kinds[0]}, and it can't share a study with {kinds[1]} answers.")


class _Stored(NamedTuple):
    """What a file is compared with. Model objects would take several times the memory."""

    pk: int
    group_id: int
    text: str
    counted: bool
    left_out: bool
    mark: float | None
    marked_by: str
    marker: str
    person_mark: int | None


def _stored_answers(study: Study) -> dict[tuple[int, int, int], _Stored]:
    """By worker, system and question."""
    answers = Answer.objects.of(study).with_marks()
    rows = answers.annotate(counted=F("assignment__counted"), person_mark=F("group__person_mark")).values_list(
        "assignment__worker", "assignment__system", "question", *_Stored._fields
    )
    return {row[:3]: _Stored(*row[3:]) for row in rows.iterator()}


class _Import:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.outcome = Outcome("answers")
        self.ignored: Counter[str] = Counter()
        self.document_ids = documents.ids_by_key(study)
        self.documents: dict[int, Document] = study.documents.only("study", "key", "text_hash").in_bulk()
        self.questions = questions.by_wording(study)
        self.wording = cache(questions.wording)
        self.systems = {system.name: system for system in study.systems.all()}
        self.team = Worker.objects.filter(team=study.team_id, simulated=study.simulated)
        team = list(self.team)
        self.workers = {worker.pseudonym: worker for worker in team} | {worker.name: worker for worker in team}
        self.assignments = {(a.worker_id, a.document_id, a.system_id): a for a in study.assignments.all()}
        self.answers = _stored_answers(study)

    def run(self, records: Sequence[AnswerRecord]) -> Outcome:
        new: list[Answer] = []
        marked: list[tuple[Answer | _Stored, AnswerRecord]] = []
        first_rows: dict[tuple[int, int, int], AnswerRecord] = {}
        self.outcome.warnings += lookalikes.warnings("system", dict.fromkeys(r.system for r in records), self.systems)
        self.outcome.warnings += lookalikes.warnings("worker", dict.fromkeys(r.worker for r in records), ())
        self._add_workers(records)
        for record in records:
            if (worker := self.workers[record.worker]).erased:
                self.ignored["the answer, since its worker withdrew"] += 1
                continue
            key = (worker.pk, self._system(record).pk, self._question_id(record))
            first = first_rows.setdefault(key, record)
            if first is not record:
                if (first.answer, first.mark, first.counted) != (record.answer, record.mark, record.counted):
                    raise record.place.error(f"{first.place} has another answer or mark for this worker and question.")
                self.outcome.unchanged += 1
            elif (stored := self.answers.get(key)) is None:
                new.append(answer := self._new_answer(key, record))
                if record.mark is not None:
                    marked.append((answer, record))
            elif self._takes_mark(stored, record):
                marked.append((stored, record))
                self.outcome.changed += 1
            else:
                self.outcome.unchanged += 1
        self._store(new, marked)
        self.outcome.warnings += [f"Not taken, in {count(rows, 'row')}: {what}." for what, rows in self.ignored.items()]
        return self.outcome

    def _takes_mark(self, stored: _Stored, record: AnswerRecord) -> bool:
        """Of a stored answer, a file can change the mark and nothing else."""
        if stored.text.split() != record.answer.split():
            raise record.place.error(f"this worker's answer is stored as {quoted(stored.text)}, and must stay so.")
        if stored.counted and not stored.left_out and not record.counted:
            self.ignored['"counted", since a file can\'t exclude a stored answer'] += 1
        if record.mark in (None, stored.mark):
            return False
        if stored.person_mark:
            self.ignored["the mark, since a person marked otherwise here"] += 1
        return not stored.person_mark

    def _question_id(self, record: AnswerRecord) -> int:
        document_id = documents.id_for(record.document, self.document_ids, record.place)
        question = self.questions.get((document_id, self.wording(record.question)))
        if question is None:
            raise record.place.error(
                f"document {quoted(record.document)} has no question {quoted(record.question)}. "
                "Load the questions first."
            )
        return question.pk

    def _system(self, record: AnswerRecord) -> System:
        if record.system not in self.systems:
            if not self.study.is_draft:
                raise record.place.error(f"the study was launched without a system {quoted(record.system)}.")
            if self.study.systems.filter(summaries__isnull=False).exists():
                self.outcome.warnings.append(f"{quoted(record.system)} is a new system, with no summaries here.")
            self.systems[record.system] = self.study.systems.create(name=record.system)
        return self.systems[record.system]

    def _add_workers(self, records: Sequence[AnswerRecord]) -> None:
        """A worker who withdrew is known by a fingerprint, and is not added again."""
        new = []
        for record in records:
            if (name := record.worker) in self.workers:
                continue
            if (known := self.workers.get(fingerprint(name))) and known.erased:
                self.workers[name] = known
            else:
                self.workers[name] = Worker(
                    team_id=self.study.team_id, name=name, simulated=self.study.simulated, anonymous=record.anonymous
                )
                new.append(self.workers[name])
        for some in chunks(new):
            Worker.objects.bulk_create(some, ignore_conflicts=True)  # One may be joining another study just now.
            stored = self.team.filter(name__in=[worker.name for worker in some])
            self.workers |= {worker.name: worker for worker in stored}

    def _new_answer(self, key: tuple[int, int, int], record: AnswerRecord) -> Answer:
        worker_id, system_id, question_id = key
        document = self.documents[self.document_ids[record.document]]
        assignment = self.assignments.get((worker_id, document.pk, system_id))
        if assignment is None:
            assignment = new_assignment(self.study, worker_id, document, system_id)
            assignment.imported, assignment.submitted_at = True, record.submitted_at
            self.assignments[worker_id, document.pk, system_id] = assignment
        elif not assignment.imported:
            raise record.place.error("this worker was given this summary here, so their answers must come from here.")
        if record.counted and not assignment.counted and not assignment.exclusion:
            assignment.counted = True
            if assignment.pk:
                assignment.save(update_fields=["counted"])
        return Answer(
            assignment=assignment,
            question_id=question_id,
            text=record.answer,
            not_stated=record.not_stated,
            left_out=not record.counted,
        )

    def _store(self, new: list[Answer], marked: list[tuple[Answer | _Stored, AnswerRecord]]) -> None:
        for assignments in chunks([a for a in self.assignments.values() if a.pk is None]):
            Assignment.objects.bulk_create(assignments)
        by_id = {question.pk: question for question in self.questions.values()}
        # Grouping looks up each question's groups, so a question's answers go together. They are stored in file order.
        for answers in chunks(sorted(new, key=lambda answer: answer.question_id)):
            grouping.put_in_groups(answers, by_id)
        self.outcome.added = sum(len(Answer.objects.bulk_create(answers)) for answers in chunks(new))
        latest = Mark.objects.filter(answer=OuterRef("pk")).order_by("-pk").values("pk")[:1]
        for some in chunks(marked):
            marks = Mark.objects.bulk_create(_mark(answer, record) for answer, record in some)
            Answer.objects.filter(pk__in=[mark.answer_id for mark in marks]).update(imported_mark=Subquery(latest))


def _mark(answer: Answer | _Stored, record: AnswerRecord) -> Mark:
    """`marked_by` is a source, or else someone's name. Beside a mark that the file changed, it is out of date."""
    source, marker = record.marked_by.lower(), record.marker
    if isinstance(answer, _Stored) and (source, marker) == (answer.marked_by, answer.marker):
        source, marker = MarkSource.IMPORT, ""
    elif source not in MarkSource.values:
        source, marker = MarkSource.IMPORT, marker or record.marked_by
    return Mark(group_id=answer.group_id, answer_id=answer.pk, value=record.mark, source=source, marker=marker)
