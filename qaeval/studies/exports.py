"""The tables that a study exports. docs/files.md describes their columns."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter

import pandas as pd
from django.db.models import Count, F, Q

from qaeval.errors import QaevalError
from qaeval.formats.cells import write_alternatives, write_list
from qaeval.formats.writing import Table, csv_lines
from qaeval.models import Answer, Assignment, Mark, Question, Study
from qaeval.studies import caveats, presentation, results, signals, summaries
from summarizers.rouge import METRICS
from summarizers.text import split_sentences

_BOUNDS = ("bound_low", "bound_high")


@dataclass(frozen=True)
class View:
    real_ids: bool = False
    """Name workers by the id that they took part under, and not by pseudonym."""
    without_exclusions: bool = False

    def worker(self, study: Study, path: str) -> str:
        """The field that names a worker. A simulated one has nothing to hide."""
        return f"{path}__name" if self.real_ids or study.simulated else f"{path}__pseudonym"


@dataclass(frozen=True)
class Export:
    description: str
    build: Callable[[Study, View], Table]


def table(study: Study, name: str, view: View | None = None) -> Table:
    """Every table ends in a `simulated` column (rule 7)."""
    if name not in TABLES:
        raise QaevalError(f"There is no table called {name!r}. Choose from: {', '.join(TABLES)}.")
    built = TABLES[name].build(study, view or View())
    return Table([*built.columns, "simulated"], ([*row, study.simulated] for row in built.rows))


def as_csv(study: Study, name: str, view: View | None = None) -> Iterator[str]:
    return csv_lines(table(study, name, view))


def file_name(study: Study, name: str, view: View | None = None) -> str:
    flags = {**vars(view or View()), "SIMULATED": study.simulated}
    return "-".join([study.slug, name, *(flag.replace("_", "-") for flag, on in flags.items() if on)]) + ".csv"


def _score_table(study: Study, view: View, frame: pd.DataFrame, *columns: str) -> Table:
    notes = " ".join(caveats.of(study, without_exclusions=view.without_exclusions))
    frame = frame.assign(provisional=bool(frame["unmarked"].any()), notes=notes)
    names = [*columns, "provisional", "notes"]
    return Table(names, frame[names].astype(object).itertuples(index=False))


def _scores(study: Study, view: View) -> Table:
    columns = ("system", "score", "ci_low", "ci_high", "answers", "unmarked", "words", "documents", "questions")
    return _score_table(
        study, view, results.system_scores(study, view.without_exclusions), *columns, *_BOUNDS, *METRICS, "excluded"
    )


def _document_scores(study: Study, view: View) -> Table:
    columns = ("document", "system", "score", "answers", "unmarked", "words", "source", "questions")
    return _score_table(
        study, view, results.document_scores(study, view.without_exclusions), *columns, *_BOUNDS, *METRICS
    )


def _question_scores(study: Study, view: View) -> Table:
    columns = ("document", "question", "system", "score", "answers", "unmarked")
    return _score_table(study, view, results.question_scores(study, view.without_exclusions), *columns, *_BOUNDS)


def _answers(study: Study, view: View) -> Table:
    fields = {
        "document": "assignment__document_key",
        "system": "assignment__system__name",
        "question": "question__text",
        "worker": view.worker(study, "assignment__worker"),
        "answer": "text",
        "mark": "mark",
        "marked_by": "marked_by",
        "counted": "counts",
        "marker": "marker",
        "not_stated": "not_stated",
        "voided": "voided",
        "anonymous": "assignment__worker__anonymous",
        "submitted_at": "assignment__submitted_at",
        "exclusion": "assignment__exclusion",
        "returned": "assignment__returned",
    }
    answers = (
        Answer.objects.of(study)
        .with_marks()
        .annotate(counts=Q(assignment__counted=True, left_out=False), voided=~Q(question__void_reason=""))
    )
    return Table(list(fields), answers.order_by("pk").values_list(*fields.values()).iterator())


def _summaries(study: Study, view: View) -> Table:
    ready = summaries.ready(study).select_related("document", "system").order_by("document_id", "system_id")
    rows = (
        [
            *(s.document.key, s.system.name, _sentences_cell(s.sentences), s.words),
            *(getattr(s, metric) for metric in METRICS),
            *("\n".join(presentation.shown(study, s)), json.dumps(s.provenance, ensure_ascii=False, sort_keys=True)),
        ]
        for s in ready.iterator()
    )
    return Table(["document", "system", "summary", "words", *METRICS, "shown", "provenance"], rows)


def _labels(study: Study, view: View) -> Table:
    labelled = summaries.ready(study).filter(labels__isnull=False).order_by("document_id", "system_id")
    rows = labelled.values_list("document__key", "system__name", "labels").iterator()
    parts = ("z", "tokens", "y")
    return Table(
        ["document", "system", *parts],
        (
            [key, name, *(json.dumps((labels or {})[p], ensure_ascii=False) for p in parts)]
            for key, name, labels in rows
        ),
    )


def _questions(study: Study, view: View) -> Table:
    questions = Question.objects.filter(document__study=study).annotate(key=F("document__key"))
    return Table(
        ["document", "question", "answer", "alternatives", "origin", "void_reason"],
        (
            [q.key, q.text, q.answer, write_alternatives(q.alternatives), q.origin, q.void_reason]
            for q in questions.order_by("document_id", "pk").iterator()
        ),
    )


def _documents(study: Study, view: View) -> Table:
    return Table(
        ["id", "article", "highlights", "source"],
        (
            [d.key, _sentences_cell(d.sentences), _sentences_cell(d.highlights), d.source]
            for d in study.documents.iterator()
        ),
    )


def _workers(study: Study, view: View) -> Table:
    name = view.worker(study, "worker")
    work = study.assignments.values("worker", name, "worker__anonymous").annotate(
        shown=Count("pk"),
        submitted=Count("pk", filter=Assignment.SUBMITTED),
        counts=Count("pk", filter=Q(counted=True)),
    )
    codes = dict(study.participations.values_list("worker", "code"))
    return Table(
        ["worker", "code", "shown", "submitted", "counted", "anonymous"],
        (
            [w[name], codes.get(w["worker"]), w["shown"], w["submitted"], w["counts"], w["worker__anonymous"]]
            for w in work.order_by("worker_id")
        ),
    )


def _tasks(study: Study, view: View) -> Table:
    flagged = signals.of(study)
    work = study.assignments.filter(Assignment.SUBMITTED).select_related("system").order_by("pk")
    fields = ("seconds", "pastes", "away_seconds", "checks_failed", "counted", "returned", "exclusion")
    return Table(
        ["document", "system", "worker", *fields, "signals"],
        (
            [
                a.document_key,
                a.system.name,
                a.who,
                *attrgetter(*fields)(a),
                " ".join(s.kind for s in flagged.get(a.pk, ())),
            ]
            for a in work.annotate(who=F(view.worker(study, "worker"))).iterator()
        ),
    )


def _ledger(study: Study, view: View) -> Table:
    fields = {"entry": "pk", "time": "created_at", "worker": view.worker(study, "submission__worker")}
    fields |= {name: name for name in ("kind", "state", "places", "amount", "fee", "currency", "actor", "settled_at")}
    return Table(list(fields), study.ledger.values_list(*fields.values()).iterator())


def _marks(study: Study, view: View) -> Table:
    fields = {
        "document": "group__question__document__key",
        "question": "group__question__text",
        "answer": "group__text",
        "worker": view.worker(study, "answer__assignment__worker"),
        "mark": "value",
        "marked_by": "source",
        "marker": "marker",
        "time": "created_at",
    }
    marks = Mark.objects.filter(group__question__document__study=study).order_by("pk")
    return Table(list(fields), marks.values_list(*fields.values()).iterator())


def _log(study: Study, view: View) -> Table:
    events = study.events.order_by("pk").values_list("created_at", "actor", "text", "amendment")
    return Table(["time", "actor", "event", "amendment"], events.iterator())


def _sentences_cell(sentences: list[str]) -> str:
    return write_list(sentences, "\n".join(sentences), split_sentences)


TABLES = {
    "scores": Export("One row per system, with 95% intervals", _scores),
    "document-scores": Export("One row per document and system", _document_scores),
    "question-scores": Export("One row per question and system", _question_scores),
    "answers": Export("Every answer, with its mark", _answers),
    "summaries": Export("Every system's summaries", _summaries),
    "labels": Export("The sentences and words that each generated summary kept", _labels),
    "questions": Export("The questions and accepted answers", _questions),
    "documents": Export("The articles and gold summaries", _documents),
    "workers": Export("Completion codes and tasks done, for paying people", _workers),
    "tasks": Export("Each finished task's time, signals and exclusion", _tasks),
    "ledger": Export("Every call that published or paid", _ledger),
    "marks": Export("Every mark ever given, and by whom", _marks),
    "log": Export("What was done to the study, and when", _log),
}
