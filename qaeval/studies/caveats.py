"""What a reader of a study's scores must be told."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import Count, Q

from qaeval.models import Answer, Assignment, Question, Study
from qaeval.phrases import count, listing
from qaeval.studies import progress, summaries
from qaeval.studies.questions import MODEL_WRITTEN

SIMULATED = "Simulated: a program gave these answers and marks, so they say nothing about human readers."
ANONYMOUS = "Some workers were anonymous, so one person may have read two summaries of a document."


def of(study: Study) -> list[str]:
    return list(_caveats(study))


def breaches(study: Study) -> list[str]:
    """Where imported answers break rules 1 and 2."""
    if not study.assignments.filter(imported=True).exists():
        return []
    found = []
    readings = study.assignments.values("worker__name", "document_key").annotate(n=Count("pk")).filter(n__gt=1)
    if twice := sorted({reading["worker__name"] for reading in readings}):
        found.append(
            f"Rule 1 is broken: {count(len(twice), 'worker')} read more than one summary of a document "
            f"({listing(twice)})."
        )
    counted = study.assignments.filter(counted=True).values("document", "system").annotate(n=Count("pk"))
    wanted = study.workers_per_summary
    for word, lookup in [("more", Q(n__gt=wanted)), ("fewer", Q(n__lt=wanted))]:
        # A launched study fills its own short summaries, and reports them as incomplete.
        if (word == "more" or study.is_draft) and (number := counted.filter(lookup).count()):
            found.append(
                f"Rule 2 is broken: {count(number, 'summary', 'summaries')} with {word} than {wanted} workers."
            )
    return found


def _caveats(study: Study) -> Iterator[str]:
    if study.simulated:
        yield SIMULATED
    if unmarked := Answer.objects.of(study).scored().unmarked().count():
        yield f"Provisional: {count(unmarked, 'unmarked answer')} left out. The bounds take them as 0 and as 1."
    totals = progress.totals(study)
    if totals.done < totals.tasks:
        yield f"Incomplete: {totals.done:,} of {count(totals.tasks, 'task')} done."
    if Assignment.objects.filter(study=study, counted=True, worker__anonymous=True).exists():
        yield ANONYMOUS
    yield from breaches(study)
    questions = Question.objects.filter(document__study=study)
    if voided := questions.exclude(void_reason="").count():
        yield f"{count(voided, 'question')} voided for all systems."
    if amendments := study.events.filter(amendment=True).count():
        yield f"{count(amendments, 'amendment')} to the questions; see the log."
    yield from _model_caveats(study)
    if unscored := summaries.ready(study).filter(rouge1=None).values("document").distinct().count():
        yield f"ROUGE leaves out {count(unscored, 'document')} with no gold summary that it can read."
    if written := questions.filter(origin__startswith=MODEL_WRITTEN).count():
        yield f"{written:,} of {count(questions.count(), 'question')} model-written."


def _model_caveats(study: Study) -> Iterator[str]:
    ready = summaries.ready(study).order_by("system_id")
    outside = ready.filter(provenance__has_key="trained_on")
    sources: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for name, provenance, source in outside.values_list("system__name", "provenance", "document__source"):
        sources[name, provenance["trained_on"]][source or "no named source"] += 1
    for (name, trained_on), counts in sources.items():
        where = listing(f"{number:,} from {source}" for source, number in counts.most_common())
        documents = count(counts.total(), "document")
        yield f"{name} was trained on {trained_on}, and ran outside that domain on {documents} ({where})."
    for name, number in ready.filter(provenance__has_key="cut").values_list("system__name").annotate(Count("pk")):
        yield f"{name} read only the start of {count(number, 'long article')}."
