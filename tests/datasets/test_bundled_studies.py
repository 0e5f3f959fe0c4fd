import json
import re
from collections import Counter

import pandas as pd
import pytest

from qaeval.datasets import cnndm20, fiction
from qaeval.errors import QaevalError
from qaeval.models import Question, Study
from qaeval.studies.lifecycle import checks
from qaeval.studies.material import documents
from qaeval.studies.transfer import loading
from tests.support.corpus import as_on_the_hub, stand_in_articles

pytestmark = pytest.mark.django_db


def write(folder, shape, rows):
    path = folder / f"corpus.{shape}"
    if shape == "parquet":
        pd.DataFrame(as_on_the_hub(rows)).to_parquet(path)
    elif shape == "csv":
        pd.DataFrame(as_on_the_hub(rows)).to_csv(path, index=False)
    elif shape == "jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    else:
        (path / "stories").mkdir(parents=True)
        for row in rows:
            story = "\n\n@highlight\n\n".join([row["article"], *row["highlights"]])
            (path / "stories" / f"{row['id']}.story").write_text(story)
    return path


@pytest.mark.parametrize("shape", ["parquet", "csv", "jsonl", "folder"])
def test_every_shape_of_the_corpus_gives_the_same_study(tmp_path, shape):
    cnndm20.build("study", write(tmp_path, shape, stand_in_articles()))
    study = Study.objects.get()
    assert Counter(study.documents.values_list("source", flat=True)) == {"cnn": 10, "dailymail": 10}
    first = study.documents.first()
    assert first.sentences == ["(CNN) Story 1 starts.", "A caption", "It goes on.", "It ends."]
    assert first.highlights == ["One. Two", "Three"]


def test_the_log_claims_no_revision_for_a_file_that_the_user_gave(tmp_path):
    cnndm20.build("study", write(tmp_path, "jsonl", stand_in_articles()))
    assert not Study.objects.get().events.filter(text__contains="revision").exists()


def test_a_source_that_lacks_an_article_builds_nothing(tmp_path):
    with pytest.raises(QaevalError, match=r"1 of the study's 20 articles are missing \(f9ff"):
        cnndm20.build("study", write(tmp_path, "jsonl", stand_in_articles()[:-1]))
    assert not Study.objects.exists()


@pytest.mark.parametrize("bundle", ["cnndm20", "fiction"])
def test_bundled_questions_cover_every_document_are_labelled_and_give_nothing_away(tmp_path, bundle):
    if bundle == "fiction":
        fiction.build("study")
    else:
        cnndm20.build("study", write(tmp_path, "jsonl", stand_in_articles()))
    study = Study.objects.get()
    assert (study.documents.count(), Question.objects.count()) == {"cnndm20": (20, 71), "fiction": (8, 32)}[bundle]
    assert not documents.without_questions(study).exists()
    assert set(Question.objects.values_list("origin", flat=True)) == {"model-written"}
    assert checks.warnings(study) == []


def test_the_invented_articles_are_labelled_as_fiction():
    fiction.build("study")
    assert set(Study.objects.get().documents.values_list("source", flat=True)) == {"fiction"}


def test_sources_match_the_published_list_and_every_answer_is_in_the_highlights(cnndm):
    rows = [json.loads(line) for line in (cnndm / "study20.jsonl").read_text().splitlines()]
    assert cnndm20.stories() == {row["id"]: row["source"] for row in rows}
    cnndm20.build("study", cnndm / "study20.jsonl")
    for question in Question.objects.all():
        gold = " ".join(question.document.highlights).casefold()
        words = [word for word in re.findall(r"\w+", question.answer.casefold()) if len(word) > 3 or word.isdigit()]
        assert all(word.removesuffix("s") in gold for word in words), question.answer


def test_the_hubs_one_line_articles_give_the_same_leads(cnndm, tmp_path):
    rows = [json.loads(line) for line in (cnndm / "study20.jsonl").read_text().splitlines()]
    from_lines, from_hub = cnndm20.read(cnndm / "study20.jsonl"), cnndm20.read(write(tmp_path, "parquet", rows))
    assert [r.document.sentences[:4] for r in from_hub] == [r.document.sentences[:4] for r in from_lines]


def test_the_published_questions_and_summaries_load(cnndm):
    cnndm20.build("study", cnndm / "study20.jsonl")
    assert loading.load("study", "questions", cnndm / "published-questions.csv").added == 20
    loading.load("study", "questions", cnndm / "published-questions.csv", replace=True, prune=True)
    loading.load("study", "summaries", cnndm / "published-summaries.jsonl")
    study = Study.objects.get()
    assert (Question.objects.count(), checks.Design.of(study).tasks, checks.problems(study)) == (20, 180, [])
