import csv
import html
import json

import pytest

from qaeval.errors import QaevalError
from qaeval.formats.files.reading import Upload
from qaeval.formats.kinds.batches import parse_mapping, read_batch
from qaeval.models import Study
from qaeval.studies.transfer import loading
from tests.support.factories import draft, load, table

MAPPING = ["document=Input.id", 'system="old"', "answer=Answer.a_{n}"]
BATCH = (
    '"WorkerId","AssignmentStatus","SubmitTime","Input.id","Answer.a_10","Answer.a_2","Answer.a_11","Approve","Reject"\n'
    '"A1","Approved","Fri Jan 15 12:22:26 PST 2021","d0","bright\nred","Ada",""\n'
    '"A2","Rejected","","d0","{}","no"\n'
)


@pytest.mark.django_db
def test_a_ragged_batch_loads_with_its_answers_in_numeric_order():
    study = draft(documents=1, systems=0)
    assert loading.load("study", "answers", Upload("b.csv", BATCH.encode()), mapping=MAPPING).added == 4
    rows = table(study, "answers", real_ids=True)
    assert [(row["worker"], row["question"][:3], row["answer"], row["counted"]) for row in rows] == [
        ("A1", "Who", "Ada", "true"),
        ("A1", "Wha", "bright\nred", "true"),
        ("A2", "Who", "no", "false"),
        ("A2", "Wha", "", "false"),
    ]
    assert (rows[0]["system"], rows[0]["submitted_at"]) == ("old", "2021-01-15T20:22:26+00:00")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("colour=x", "is no mapping"),
        ("document=Input.nope", r'b\.csv, row 1: no column "Input\.nope"'),
        ("answer=Answer.b_{n}", r'row 2: no column is called "Answer\.b_\{n\}"'),
        ("system=Input.id/0", r"row 2: Input\.id is not JSON"),
        ("", 'row 2: document "d0" has no question for answer 10'),
    ],
)
def test_a_mapping_that_does_not_fit_says_where(line, message):
    with pytest.raises(QaevalError, match=message):
        read_batch(Upload("b.csv", BATCH.encode()), parse_mapping([*MAPPING, line]), lambda key: ["Only one?"])


@pytest.mark.django_db
def test_a_real_batch_loads(cnndm):
    path = cnndm.parent / "marketplace-exports" / "qaeval-summary-qa.csv"
    asked = []
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            ids, instance = (json.loads(html.unescape(row[f"Input.{name}"])) for name in ("input_ids", "instancejson"))
            asked += [(key, question) for (key, *_), question in zip(ids, instance["questions"], strict=True)]
    load("old", "documents", [{"id": key, "article": f"About {key}.", "highlights": ""} for key in dict(asked)])
    load(
        "old",
        "questions",
        [{"document": key, "question": question, "answer": "poland"} for key, question in set(asked)],
    )
    mapping = [
        "document=Input.input_ids/{n}/0",
        "system=Input.input_ids/{n}/1",
        "question=Input.instancejson/questions/{n}",
        "answer=Answer.answer_{n}",
        "stated=Answer.isAnswerable_{n}",
    ]
    outcome = loading.load("old", "answers", path, mapping=mapping)
    assert outcome.added + outcome.unchanged == len(asked) == 568, "some HITs ask a question twice"
    fourth = table(Study.objects.get(), "answers")[3]
    assert (fourth["system"], fourth["answer"], fourth["mark"]) == ("M11", "poland", "1")
