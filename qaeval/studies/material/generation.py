"""Generating summaries: one job per system, one row per document."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Q, QuerySet
from safetensors import SafetensorError, safe_open

from oracles import registry
from qaeval import __version__
from qaeval.errors import QaevalError
from qaeval.formats.kinds.records import LONGEST_NAME
from qaeval.models import Job, Study, Summary, System
from qaeval.models.material import NO_SUMMARY
from qaeval.phrases import quoted
from qaeval.safety.redaction import scrub
from qaeval.studies.core import changes, jobs, roles
from qaeval.studies.core.access import editing, locked
from qaeval.studies.material.documents import as_plain
from qaeval.studies.material.summaries import measures
from summarizers import Settings, SummarizerError
from summarizers.labels import Labels
from summarizers.registry import Summarizer
from summarizers.settings import DEFAULT_WORDS, OPTIONS, SENTENCES_BY_SOURCE

logger = logging.getLogger(__name__)


CONTROL = Summarizer(
    NO_SUMMARY, "A control: workers see no summary and guess, which shows how guessable the questions are.", ""
)


def offered() -> list[Summarizer]:
    return [*registry.available().values(), CONTROL]


def add(
    study: Study,
    names: Sequence[str],
    options: Mapping[str, Any] | None = None,
    *,
    replace: bool = False,
    user: User | None = None,
) -> list[Job]:
    """`request`, as people ask for it. At a second word budget a system is added as NAME@WORDS, unless `replace`."""
    if user:
        roles.check_paths(user, names, options, study)
    options = options or {}
    with editing(study), _as_users_errors():
        if options.get("checkpoint"):
            _require_checkpoint(OPTIONS["checkpoint"].parse(options["checkpoint"]))
        if options.get("words") and not replace:
            names = [_at_budget(study, name, OPTIONS["words"].parse(options["words"])) for name in names]
        return request(study, names, options)


@contextmanager
def _as_users_errors() -> Iterator[None]:
    try:
        yield
    except SummarizerError as error:
        raise QaevalError(str(error)) from error


def _require_checkpoint(path: str) -> None:
    """This catches a slip. What is wrong inside a file with the right ending, its system will say."""
    try:
        if not path.endswith(".safetensors"):
            safe_open(path, "numpy")
    except (SafetensorError, OSError) as error:
        advice = "Choose one of the listed checkpoints on the Systems tab, or another that qaeval trained."
        raise QaevalError(f"{path} is not a checkpoint. {advice}") from error


def _at_budget(study: Study, name: str, words: int | str) -> str:
    twin = study.systems.filter(name=name).first()
    if twin is None or "@" in name or "words" not in option_names(twin):
        return name
    return name if words == twin.options.get("words", DEFAULT_WORDS) else f"{name}@{words}"


def request(study: Study, names: Iterable[str], options: Mapping[str, Any] | None = None) -> list[Job]:
    """Queue what these systems still lack. Failed summaries are tried again, and ready ones are left alone.

    Each of the `options` goes to the systems that have it, and an empty one restores the default. A system whose
    options change starts again.
    """
    options = options or {}
    with _as_users_errors():
        chosen = [_system(name) for name in dict.fromkeys(names)]
        if unused := [name for name in options if not any(name in summarizer.options for summarizer in chosen)]:
            raise QaevalError(f"None of these systems has the option {unused[0]}.")
        if long := [summarizer.name for summarizer in chosen if len(summarizer.name) > LONGEST_NAME]:
            raise QaevalError(f"A system's name may have {LONGEST_NAME} characters, and {quoted(long[0])} has more.")
        changes = {s.name: s.parse({name: options[name] for name in s.options if name in options}) for s in chosen}
    queued = []
    with editing(study):
        if not study.documents.exists():
            raise QaevalError(f"{study.slug} has no documents to summarize. Load some first.")
        for name, changed in changes.items():
            system, _ = study.systems.get_or_create(name=name)
            if not system.generated and system.summaries.exists():
                raise QaevalError(f"This study has imported summaries under the name {name}. Remove them first.")
            wanted = {option: value for option, value in system.options.items() if option not in options} | changed
            if wanted != system.options:
                if system.assignments.exists():
                    raise QaevalError(f"{name} has answers, so its summaries must stay. Clone the study instead.")
                system.summaries.all().delete()
            system.generated, system.options = True, wanted
            system.save()
            system.summaries.filter(state=Summary.State.FAILED).update(state=Summary.State.PENDING, error="")
            lacking = study.documents.exclude(summaries__system=system).values_list("pk", flat=True)
            Summary.objects.bulk_create(Summary(document_id=pk, system=system) for pk in lacking)
            queued.append(jobs.enqueue(study, Job.Kind.GENERATE, name, total=system.summaries.count()))
    return queued


def set_default_sentences(study: Study, sentences: int) -> list[Job]:
    """Change the length of extracts, and queue again the summaries that depend on it."""
    with editing(study):
        if sentences == study.default_sentences:
            return []
        if study.assignments.exists():
            raise QaevalError("This study has answers, so its summaries must stay as they are. Clone it instead.")
        study.default_sentences = sentences
        study.save()
        generated = study.systems.filter(generated=True)
        stale = Summary.objects.filter(system__in=generated).exclude(document__source__in=SENTENCES_BY_SOURCE)
        return request(study, generated.values_list("name", flat=True)) if stale.delete()[0] else []


def run(held: jobs.Run) -> None:
    """The job's handler. Each summary is stored as soon as it is made, so a second run does only the rest."""
    summarizer = _system(held.job.target)
    summaries = Summary.objects.filter(system__study=held.job.study, system__name=held.job.target)
    pending = summaries.filter(state=Summary.State.PENDING)
    total, todo = summaries.count(), list(pending.order_by("pk").values_list("pk", flat=True))
    # With a new revision for each summary, no page would stay fresh enough to delete the study from.
    study, answered = held.job.study, held.job.study.assignments.exists()
    for done, pk in enumerate(todo, total - len(todo)):
        if summary := pending.filter(pk=pk).select_related("document__study", "system").first():
            held.report(done, total, f"document {summary.document.key}")
            made = _attempt(summarizer, summary)
            with locked(study, changes=answered):
                pending.filter(pk=pk).update(**made)
                changes.note(study, [summary.document_id] * answered)
    with locked(study):
        held.report(total, total)


def systems_with_progress(study: Study) -> QuerySet[System]:
    """The systems, each with its numbers of `ready`, `pending` and `failed` summaries."""
    states = {state: Count("summaries", filter=Q(summaries__state=state)) for state in Summary.State.values}
    return study.systems.annotate(**states).order_by("pk")


def option_names(system: System) -> tuple[str, ...]:
    try:
        return registry.get(system.name).options if system.generated else ()
    except SummarizerError:  # It came from a package that is no longer installed.
        return ()


def failures(study: Study) -> QuerySet[Summary]:
    failed = Summary.objects.filter(system__study=study, state=Summary.State.FAILED)
    return failed.select_related("document", "system").order_by("pk")


def _system(name: str) -> Summarizer:
    return CONTROL if name == NO_SUMMARY else registry.get(name)


def _attempt(summarizer: Summarizer, summary: Summary) -> dict[str, object]:
    if summarizer is CONTROL:
        return {"state": Summary.State.READY}
    document = as_plain(summary.document)
    try:
        settings = Settings(default_sentences=summary.document.study.default_sentences, **summary.system.options)
        made = summarizer.summarize(document, settings)
    except SummarizerError as error:
        return {"state": Summary.State.FAILED, "error": scrub(str(error))}
    except Exception as error:
        logger.exception("%s failed on document %s", summarizer.name, document.id)
        return {"state": Summary.State.FAILED, "error": scrub(f"{type(error).__name__}: {error}")}
    labels = Labels.of(document, made)
    return {
        "state": Summary.State.READY,
        "sentences": made.sentences,
        "labels": labels and vars(labels),
        "provenance": {"version": __version__, "settings": settings.given(), **made.provenance},
        **measures(made.sentences, document.highlights),
    }
