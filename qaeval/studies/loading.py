"""Loading a file into a study, all or nothing."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from django.db import transaction

from qaeval.errors import QaevalError
from qaeval.formats import batches, records
from qaeval.formats.reading import Source
from qaeval.models import Question, Study
from qaeval.studies import access, configuration, documents, imported_answers, presentation, questions, summaries
from qaeval.studies.outcome import Outcome

KINDS = ("documents", "questions", "summaries", "answers")


def load(
    slug: str,
    kind: str,
    source: Source,
    *,
    replace: bool = False,
    system: str = "",
    column: str = "",
    skip_unknown: bool = False,
    as_typed: bool = False,
    typography: str = "",
    mapping: Sequence[str] = (),
    prune: bool = False,
    actor: str = "",
) -> Outcome:
    """Load a file, creating the study if it is new. `prune` then removes the documents that have no questions."""
    if kind != "summaries" and (system or column or skip_unknown or as_typed):
        raise QaevalError(
            "A system's name or column, skipping unknown documents, and keeping tokens apply only to summaries."
        )
    if kind != "questions" and prune:
        raise QaevalError("Pruning applies only to questions.")
    if kind != "answers" and mapping:
        raise QaevalError("A mapping applies only to answers.")
    if kind == "answers" and replace:
        raise QaevalError("Answers are never replaced. Clone the study to start without them.")

    # The file is read before the transaction begins, so that a slow one keeps no worker waiting.
    store: Callable[[Study], Outcome]
    match kind:
        case "documents":
            store = partial(documents.add, records=records.read_documents(source), replace=replace)
        case "questions":
            store = partial(questions.add, records=records.read_questions(source), replace=replace, prune=prune)
        case "summaries":
            read = records.read_summaries(source, system, column)
            store = partial(summaries.add, records=read, replace=replace, skip_unknown=skip_unknown, as_typed=as_typed)
        case "answers" if mapping:
            batch = batches.read_batch(source, batches.parse_mapping(mapping), _questions_in_order(slug).__getitem__)
            store = partial(imported_answers.add, records=batch)
        case "answers":
            store = partial(imported_answers.add, records=records.read_answers(source))
        case _:
            raise QaevalError(f"There is no kind of file called {kind!r}. Choose from: {', '.join(KINDS)}.")
    with transaction.atomic():
        study = access.get_or_create(slug)
        outcome = store(study)
        access.log(study, f"Loaded {source.name}. {outcome}", actor)
        if typography:
            configuration.change(study, {"typography": Study.Typography(typography)}, actor)
    if kind == "summaries" and (warning := presentation.warning(study)):
        outcome.warnings.append(warning)
    return outcome


def _questions_in_order(slug: str) -> defaultdict[str, list[str]]:
    texts = defaultdict(list)
    for key, text in Question.objects.filter(document__study__slug=slug).values_list("document__key", "text"):
        texts[key].append(text)
    return texts
