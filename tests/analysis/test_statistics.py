"""Against other programs' numbers where they apply, and against a known truth where they don't."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestPower
from statsmodels.stats.proportion import proportion_confint

from benchmarks import crowds
from benchmarks.invented_answers import World
from benchmarks.simulation import rates
from qaeval.analysis import comparisons, correlations, power, reliability
from qaeval.analysis.estimates import Estimate, Estimator
from qaeval.analysis.sample import Sample

COLUMNS = ["system", "document", "question", "worker", "mark"]


def invented(levels=(0.4, 0), crowd="single", seed=0, **design):
    return World().answers(np.random.default_rng(seed), list(levels), crowd, **design)


def two_questions_each(answers):
    return answers[answers["question"] - answers.groupby("document")["question"].transform("min") < 2]


def test_with_new_workers_on_every_task_the_test_is_the_paired_t_test_over_documents():
    answers = two_questions_each(invented())
    by_document = answers.pivot_table("mark", "document", "system")
    theirs = stats.ttest_rel(by_document["s0"], by_document["s1"])
    [row] = comparisons.compare(answers, ["s0", "s1"]).to_dict("records")
    assert (row["p"], row["ci_low"], row["ci_high"]) == pytest.approx((theirs.pvalue, *theirs.confidence_interval()))


def test_a_scores_variance_is_then_the_one_clustered_by_document():
    answers = two_questions_each(invented(levels=[0]))
    fit = sm.OLS(answers["mark"], np.ones(len(answers))).fit(
        cov_type="cluster", cov_kwds={"groups": answers["document"]}
    )
    assert Estimator(Sample(answers)).score("s0").variance == pytest.approx(fit.bse.iloc[0] ** 2)


def test_with_one_panel_of_workers_it_is_the_two_way_analysis_of_variance():
    answers = two_questions_each(invented(levels=[0], crowd="panels"))
    grid = answers.pivot_table("mark", "document", "worker").stack().rename("y").reset_index()
    squares = sm.stats.anova_lm(sm.formula.ols("y ~ C(document) + C(worker)", grid).fit())["mean_sq"]
    documents, workers, noise = squares
    assert workers > noise
    assert Estimator(Sample(answers)).score("s0").variance == pytest.approx((documents + workers - noise) / 100)


def test_the_interval_is_wilsons_at_the_effective_size():
    estimate = Estimate(0.8, 50, 50, variance=0.8 * 0.2 / 50, freedom=np.inf)
    assert estimate.score_interval == pytest.approx(proportion_confint(40, 50, method="wilson"))


def test_equal_systems_with_their_own_workers_are_seldom_called_different():
    covered, ours, naive = rates(World(), "panels", 0, studies=200)
    assert covered > 0.91
    assert ours < 0.09 < 0.3 < naive


def test_one_worker_for_each_system_gives_a_message():
    [row] = comparisons.compare(invented(crowd="panels", workers=1), ["s0", "s1"]).to_dict("records")
    assert np.isnan(row["p"])
    assert "workers" in row["message"]
    assert Estimator(Sample(invented(crowd="uneven", workers=1))).difference("s0", "s1").p > 0


def test_workers_who_each_like_another_system_make_no_false_difference_in_a_large_study():
    ours, _ = crowds.rejections(100, 10, liking=0.5, gap=0, studies=150)
    assert ours < 0.1


def test_a_pilot_gives_back_the_workers_liking_and_then_only_more_people_help():
    chance = np.random.default_rng(0)
    system, document, turn = np.indices((2, 100, 100)).reshape(3, -1)
    worker = (100 * (system + document) + turn) % 200
    mark = chance.normal(0, 0.3, 200)[worker] + chance.normal(0, 0.2, (200, 2))[worker, system]
    frame = {"system": system, "document": document, "question": 0, "worker": worker}
    found = power.Variances.of_pilot(pd.DataFrame(frame | {"mark": mark + chance.normal(0, 0.4, len(mark))}))
    assert found.liking == pytest.approx(0.04, rel=0.25)
    now, more_documents, more_people = (
        power.detectable(found, d, 5, people=n) for d, n in [(500, 10), (5000, 10), (500, 40)]
    )
    assert more_people < 0.6 * now < 0.9 * now < more_documents


def test_a_comparison_uses_only_the_questions_that_both_systems_have():
    rows = [(s, d, 1, f"{s}{d}", mark) for d in range(6) for s, mark in [("a", 1), ("b", 0.5)]]
    rows += [("a", 0, 2, "a0", 0), ("b", 0, 2, "b0", None), ("c", 9, 1, "c", 1)]
    table = comparisons.compare(pd.DataFrame(rows, columns=COLUMNS), ["a", "b", "c"])
    sign_test = stats.binomtest(6, 6).pvalue
    assert list(table.loc[0, ["difference", "questions", "p", "p_adjusted"]]) == [0.5, 6, sign_test, sign_test]
    assert table.loc[1:, "message"].str.startswith("Too little data").all()
    assert comparisons.rank_groups(table, ["a", "b", "c"]) == {"a": "a", "b": "b", "c": ""}


def test_holms_correction_matches_statsmodels():
    p = np.random.default_rng(0).uniform(size=15) ** 3
    assert comparisons.holm(np.append(p, np.nan))[:-1] == pytest.approx(multipletests(p, method="holm")[1])


@pytest.mark.parametrize("seed", range(10))
def test_systems_share_a_letter_exactly_if_they_do_not_differ(seed):
    pairs = pd.DataFrame(combinations("abcdef", 2), columns=["system_a", "system_b"])
    pairs = pairs.assign(p=0.5, significant=np.random.default_rng(seed).uniform(size=len(pairs)) < 0.5)
    letters = comparisons.rank_groups(pairs, "abcdef")
    assert [not set(letters[a]) & set(letters[b]) for a, b in combinations("abcdef", 2)] == list(pairs["significant"])
    assert letters["a"].startswith("a")


def test_alpha_matches_its_definition():
    answers = invented().sample(frac=0.6, random_state=0)
    units = [marks.to_numpy() for _, marks in answers.groupby(["system", "question"])["mark"] if len(marks) > 1]
    every = np.concatenate(units)
    observed = sum(((u[:, None] - u) ** 2).sum() / (len(u) - 1) for u in units) / len(every)
    assert reliability.worker_alpha(answers).value == pytest.approx(1 - observed / (2 * every.var(ddof=1)))
    assert "same mark" in reliability.worker_alpha(answers.assign(mark=1.0)).message


def test_kappa_matches_scikit_learn():
    first, noise = np.random.default_rng(0).integers(3, size=(2, 60))
    second = np.where(np.arange(60) % 3, first, noise)
    assert reliability.kappa(list(zip(first / 2, second / 2, strict=True))).value == pytest.approx(
        cohen_kappa_score(first, second)
    )


def test_split_half_is_high_for_systems_far_apart_low_for_equal_ones_and_repeatable():
    apart, equal = invented([-3, -1, 1, 3]), invented([0] * 8)
    assert reliability.split_half(apart).value > 0.95 > 0.4 > reliability.split_half(equal).value
    assert reliability.split_half(equal) == reliability.split_half(equal.sample(frac=1, random_state=0))
    assert "3 systems" in reliability.split_half(invented()).message


def test_a_question_with_an_unmarked_answer_is_not_called_extreme():
    marks = {1: (0, 0), 2: (1, 1), 3: (1, 0.5), 4: (1, None)}
    rows = [("s", "d", question, worker, mark) for question in marks for worker, mark in enumerate(marks[question])]
    table = reliability.extreme_questions(pd.DataFrame(rows, columns=COLUMNS))
    assert dict(zip(table["question"], table["right"], strict=True)) == {1: "nobody", 2: "everybody"}


def test_correlations_match_scipy():
    x, y = np.random.default_rng(0).integers(6, size=(2, 30)).astype(float)
    assert correlations.pearson(x, y) == pytest.approx(stats.pearsonr(x, y).statistic)
    assert correlations.spearman(x, y) == pytest.approx(stats.spearmanr(x, y).statistic)


def test_the_detectable_difference_has_80_per_cent_power_by_statsmodels():
    variances = power.Variances(summary=0.03, task=0.05)
    for pairs in (1, 15):
        effect = power.detectable(variances, 20, 5, pairs) / np.sqrt(2 * (0.03 + 0.05 / 5))
        assert TTestPower().power(effect, 20, 0.05 / pairs) == pytest.approx(0.8, abs=1e-3)
    assert power.detectable(variances, 2, 5) is None


def test_a_pilot_gives_back_the_variances_that_made_it():
    chance = np.random.default_rng(0)
    system, document, worker = np.indices((3, 1000, 4)).reshape(3, -1)
    mark = chance.normal(0, 0.3, 1000)[document] + chance.normal(0, 0.2, (3, 1000))[system, document] + system
    frame = {"system": system, "document": document, "question": 0, "worker": worker}
    found = power.Variances.of_pilot(pd.DataFrame(frame | {"mark": mark + chance.normal(0, 0.4, len(mark))}))
    assert (found.summary, found.task) == pytest.approx((0.04, 0.16), rel=0.15)
