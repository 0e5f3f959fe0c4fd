import numpy as np
import pytest

from benchmarks import sampling
from qaeval.analysis import correction, drawing, worth


@pytest.fixture(scope="module")
def answers():
    return sampling.one_sided(None, sampling.invented(np.random.default_rng(0)))


def test_chances_follow_weight_and_doubt_and_leave_every_group_some():
    need = drawing.needs(np.array([1, 1, 3, 1e-6, 100]), np.array([1, 0.5, 1, 1, 1]))
    assert need[0] <= need[1] and (drawing.chances(need, 3) > 0.1).all()
    need = drawing.needs(np.array([1, 1, 3.0]), np.array([1, 0.5, 1]))
    chance = drawing.chances(need, 1.5)
    assert chance[0] < chance[1] < chance[2]
    assert chance.sum() == pytest.approx(1.5)


def test_after_an_extension_each_group_is_in_the_sample_as_often_as_its_chance_says():
    need = np.arange(1, 13.0)
    first = drawing.chances(need, 3)
    then, times = drawing.chances(need, 8, first), np.zeros(len(need))
    for seed in range(3000):
        picked = drawing.pick(first, [seed, 0])
        assert picked.sum() == 3
        picked[~picked] = drawing.pick(then[~picked], [seed, 1], first[~picked])
        times += picked
    assert times / 3000 == pytest.approx(then, abs=0.03)


def test_the_correction_removes_a_graders_favour_and_its_margin_is_as_promised(answers):
    truth, frames = sampling.scores(answers)[:, 0], [sampling.sampled(answers, seed) for seed in range(40)]
    errors = np.array([sampling.scores(frame)[:, 0] - truth for frame in frames])
    assert sampling.scores(frames[0].drop(columns="corrected"))[0, 0] - truth[0] > 0.04
    assert abs(errors.mean(axis=0)).max() < 0.01
    now, more, most = worth.of(frames[0]).outlooks
    assert now.margin == pytest.approx(1.96 * errors.std(), rel=0.3)
    assert (more.decisions, most.decisions) == (now.decisions + 50, now.decisions + 100)
    assert now.wider > more.wider > most.wider > 0


def test_mending_the_graders_errors_outside_the_sample_does_not_count_them_twice(answers):
    frame = sampling.sampled(answers, 0)
    wrong = ~frame["judged"] & (frame["mark"] > answers["mark"])
    mended = frame.assign(mark=frame["mark"].mask(wrong, answers["mark"]), judged=frame["judged"] | wrong)
    assert wrong.sum() > 50
    assert list(correction.Correction(mended).marks) == list(frame["corrected"])


@pytest.mark.parametrize(("column", "value"), [("document", 3), ("system", "s1")])
def test_a_document_or_a_system_that_is_wholly_marked_counts_as_it_is(answers, column, value):
    frame, whole = sampling.sampled(answers, 0), answers[column] == value
    frame = frame.assign(mark=frame["mark"].mask(whole, answers["mark"]), judged=frame["judged"] | whole)
    assert list(correction.Correction(frame).marks[whole]) == list(answers["mark"][whole])


def test_a_score_stays_within_what_the_known_marks_allow(answers):
    frame = sampling.sampled(answers, 0)
    highest = sampling.scores(answers.assign(mark=answers["mark"].where(frame["judged"], 1)))[:, 0]
    assert sampling.scores(frame.assign(corrected=frame["corrected"] + 1))[:, 0] == pytest.approx(highest)
