"""A study's scores, as data frames."""

import math

import pandas as pd
from django.db.models import Avg, Q

from qaeval.analysis import scores
from qaeval.models import Answer, Question, Study, Summary
from qaeval.studies import summaries


def answer_frame(study: Study) -> pd.DataFrame:
    """One row per counted answer to a question that isn't void."""
    fields = ("assignment__system__name", "assignment__document_key", "question", "mark")
    rows = Answer.objects.of(study).scored().with_marks().values_list(*fields)
    return pd.DataFrame(list(rows), columns=["system", "document", "question", "mark"])


def system_scores(study: Study) -> pd.DataFrame:
    """Best first. A system that has no answers yet is listed without a score."""
    mean_words = Avg("summaries__words", filter=Q(summaries__state=Summary.State.READY))
    words = dict(study.systems.annotate(words=mean_words).order_by("pk").values_list("name", "words"))
    table = scores.system_scores(answer_frame(study)).set_index("system")
    table = table.reindex([*table.index, *(name for name in words if name not in table.index)])
    counts = ["answers", "unmarked", "questions", "documents"]
    table[counts] = table[counts].fillna(0).astype(int)
    table["words"] = [words[name] for name in table.index]
    return table.rename_axis("system").reset_index()


def document_scores(study: Study) -> pd.DataFrame:
    table = scores.document_scores(answer_frame(study))
    ready = summaries.ready(study)
    words = {(name, key): number for name, key, number in ready.values_list("system__name", "document__key", "words")}
    sources = dict(study.documents.values_list("key", "source"))
    return table.assign(
        words=[words.get(pair, math.nan) for pair in zip(table["system"], table["document"], strict=True)],
        source=[sources[key] for key in table["document"]],
    ).sort_values(["document", "system"])


def question_scores(study: Study) -> pd.DataFrame:
    table = scores.question_scores(answer_frame(study)).sort_values(["document", "question", "system"])
    texts = dict(Question.objects.filter(document__study=study).values_list("pk", "text"))
    return table.assign(question=[texts[pk] for pk in table["question"]])
