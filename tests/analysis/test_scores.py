import math

import pandas as pd
import pytest

from qaeval.analysis.scores import system_scores


def scores(rows):
    return system_scores(pd.DataFrame(rows, columns=["system", "document", "question", "mark"])).iloc[0]


def test_each_question_weighs_the_same_however_many_workers_it_has():
    row = scores([("s", "d", 1, 1), ("s", "d", 1, 1), ("s", "d", 1, 1), ("s", "d", 2, 0)])
    assert row["score"] == 0.5


def test_unmarked_answers_are_left_out_and_bounded():
    row = scores([("s", "d", 1, 1), ("s", "d", 1, None), ("s", "d", 2, None)])
    assert list(row[["score", "unmarked", "bound_low", "bound_high"]]) == [1, 2, 0.25, 1]


def test_one_document_gives_no_interval():
    assert math.isnan(scores([("s", "d", 1, 1), ("s", "d", 2, 0)])["ci_low"])


def test_the_interval_resamples_documents_not_answers():
    # Half of 20 documents score 1, so a resampled score is Binomial(20, 0.5) / 20, whose 95% range is 6 to 14.
    row = scores([("s", d, (d, q), d % 2) for d in range(20) for q in range(4) for _ in range(5)])
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((0.3, 0.7))
