"""A study's scores, as data frames."""

import pandas as pd
from django.db.models import Avg, Q

from qaeval.analysis import scores
from qaeval.models import Question, Study, Summary
from qaeval.studies import counting, summaries
from summarizers.rouge import METRICS

_MEASURES = ["words", *METRICS]


def answer_frame(study: Study, without_exclusions: bool = False) -> pd.DataFrame:
    """One row per counted answer to a question that isn't void."""
    fields = ("assignment__system__name", "assignment__document_key", "question", "mark")
    rows = counting.scored_answers(study, without_exclusions).with_marks().values_list(*fields)
    return pd.DataFrame(list(rows), columns=["system", "document", "question", "mark"])


def system_scores(study: Study, without_exclusions: bool = False) -> pd.DataFrame:
    """Best first. A system that has no answers yet is listed without a score."""
    means = {name: Avg(f"summaries__{name}", filter=Q(summaries__state=Summary.State.READY)) for name in _MEASURES}
    measured = study.systems.annotate(**means).order_by("pk").values_list("name", *_MEASURES)
    measures = pd.DataFrame(list(measured), columns=["system", *_MEASURES]).set_index("system").astype(float)
    table = scores.system_scores(answer_frame(study, without_exclusions)).set_index("system")
    table = table.reindex([*table.index, *(name for name in measures.index if name not in table.index)])
    counts = ["answers", "unmarked", "questions", "documents"]
    table[counts] = table[counts].fillna(0).astype(int)
    excluded = {} if without_exclusions else counting.excluded_by_system(study)
    table["excluded"] = [excluded.get(name, 0) for name in table.index]
    return table.join(measures).rename_axis("system").reset_index()


def document_scores(study: Study, without_exclusions: bool = False) -> pd.DataFrame:
    table = scores.document_scores(answer_frame(study, without_exclusions))
    ready = summaries.ready(study).values_list("system__name", "document__key", *_MEASURES)
    measured = {(name, key): values for name, key, *values in ready}
    pairs = zip(table["system"], table["document"], strict=True)
    rows = [measured.get(pair, [None] * len(_MEASURES)) for pair in pairs]
    table = table.join(pd.DataFrame(rows, table.index, _MEASURES, dtype=float))
    sources = dict(study.documents.values_list("key", "source"))
    return table.assign(source=[sources[key] for key in table["document"]]).sort_values(["document", "system"])


def question_scores(study: Study, without_exclusions: bool = False) -> pd.DataFrame:
    table = scores.question_scores(answer_frame(study, without_exclusions)).sort_values(
        ["document", "question", "system"]
    )
    texts = dict(Question.objects.filter(document__study=study).values_list("pk", "text"))
    return table.assign(question=[texts[pk] for pk in table["question"]])
