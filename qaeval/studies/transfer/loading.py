"""Loading a file into a study, all or nothing, and seeing beforehand what that would do."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.db import transaction

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Source
from qaeval.formats.kinds import batches, records, samples
from qaeval.formats.rows import Layout
from qaeval.models import Document, Question, Study
from qaeval.studies.core import access
from qaeval.studies.material import documents, presentation, questions, summaries
from qaeval.studies.material.outcome import Outcome

KINDS = ("documents", "questions", "summaries", "answers")


@dataclass(frozen=True)
class Options:
    replace: bool = False
    system: str = ""
    column: str = ""
    skip_unknown: bool = False
    as_typed: bool = False
    typography: str = ""
    mapping: Sequence[str] = ()
    """The lines that say how to read an MTurk batch."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Our field -> the file's column, where the names don't tell."""
    order: Source | None = None
    """The documents that line-aligned outputs follow, if not the study's."""
    prune: bool = False
    """Afterwards remove the documents that have no questions."""
    actor: str = ""

    def check(self, kind: str) -> None:
        if kind not in KINDS:
            raise QaevalError(f"There is no kind of file called {kind!r}. Choose from: {', '.join(KINDS)}.")
        if kind != "summaries" and (self.system or self.column or self.skip_unknown or self.as_typed):
            raise QaevalError(
                "A system's name or column, skipping unknown documents, and keeping tokens apply only to summaries."
            )
        if kind != "summaries" and self.order:
            raise QaevalError("An order of lines applies only to summaries.")
        if kind != "questions" and self.prune:
            raise QaevalError("Pruning applies only to questions.")
        if kind != "answers" and self.mapping:
            raise QaevalError("A mapping applies only to answers.")
        if self.mapping and self.columns:
            raise QaevalError("A batch's mapping names its columns, so choose none besides.")
        if kind == "answers" and self.replace:
            raise QaevalError("Answers are never replaced. Clone the study to start without them.")


@dataclass(frozen=True)
class Preview:
    outcome: Outcome
    """What loading would do."""
    warnings: list[str]
    header: list[str]
    """The file's columns."""
    columns: dict[str, str]
    """Our field -> the file's column."""
    rows: list[dict[str, str]]
    """The first rows as they were read, by our fields, with long texts cut short."""
    total: int


def load(slug: str, kind: str, source: Source, **options: Any) -> Outcome:
    """Load a file, creating the study if it is new. The keywords are the fields of `Options`."""
    return _run(slug, kind, source, Options(**options), Layout(), keep=True)[0]


def preview(slug: str, kind: str, source: Source, *, layout: Layout | None = None, **options: Any) -> Preview:
    """Do all that `load` does, errors included, and store nothing. After an error, `layout` has the file's columns."""
    layout = layout or Layout()
    outcome, read = _run(slug, kind, source, Options(**options), layout, keep=False)
    return Preview(outcome, outcome.warnings, layout.header, layout.found, samples.first_rows(read), len(read))


def _run(
    slug: str, kind: str, source: Source, options: Options, layout: Layout, *, keep: bool
) -> tuple[Outcome, Sequence[records.Record]]:
    options.check(kind)
    layout.kind, layout.chosen = kind, options.columns or {}
    # The file is read before the transaction begins, so that a slow one keeps no worker waiting.
    read, store = _read(slug, kind, source, options, layout)
    with transaction.atomic():
        study = access.get_or_create(slug)
        outcome = store(study, read)
        outcome.warnings[:0] = layout.warnings
        access.log(study, f"Loaded {source.name}. {outcome}", options.actor)
        if options.typography:
            from qaeval.studies.lifecycle import configuration  # It imports Celery, which is slow.

            configuration.change(study, {"typography": options.typography}, options.actor)
        if kind == "summaries" and (warning := presentation.warning(study)):
            outcome.warnings.append(warning)
        transaction.set_rollback(not keep)
    return outcome, read


def _read(
    slug: str, kind: str, source: Source, options: Options, layout: Layout
) -> tuple[Sequence[records.Record], Callable[[Study, Any], Outcome]]:
    """The file's records, and the function that stores them."""
    replace = options.replace
    match kind:
        case "documents":
            return records.read_documents(source, layout=layout), partial(documents.add, replace=replace)
        case "questions":
            return records.read_questions(source, layout), partial(questions.add, replace=replace, prune=options.prune)
        case "summaries":
            layout.order = partial(records.read_ids, options.order) if options.order else partial(_ids_in_order, slug)
            store = partial(
                summaries.add, replace=replace, skip_unknown=options.skip_unknown, as_typed=options.as_typed
            )
            return records.read_summaries(source, options.system, options.column, layout), store
        case _ if options.mapping:
            mapping, in_order = batches.parse_mapping(options.mapping), _questions_in_order(slug)
            return batches.read_batch(source, mapping, in_order.__getitem__, layout), _add_answers
        case _:
            return records.read_answers(source, layout), _add_answers


def _add_answers(study: Study, read: Sequence[records.AnswerRecord]) -> Outcome:
    from qaeval.studies.transfer import imported_answers  # It imports pandas and Celery, which no other kind needs.

    return imported_answers.add(study, read)


def _ids_in_order(slug: str) -> list[str]:
    return list(Document.objects.filter(study__slug=slug).values_list("key", flat=True))


def _questions_in_order(slug: str) -> defaultdict[str, list[str]]:
    texts = defaultdict(list)
    for key, text in Question.objects.filter(document__study__slug=slug).values_list("document__key", "text"):
        texts[key].append(text)
    return texts
