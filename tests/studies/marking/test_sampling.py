import io
import json
import zipfile

import pytest
from django.core.management import call_command

from qaeval.admin.base import page_url
from qaeval.errors import QaevalError
from qaeval.models import AnswerGroup, Draw, Lot, Question
from qaeval.studies.core.roles import Role
from qaeval.studies.lifecycle import configuration, sampling, steps
from qaeval.studies.marking import amendments, marking, sample_facts, suggestions
from qaeval.studies.publishing import exports, methods, paper
from qaeval.studies.results.findings import Findings
from qaeval.studies.transfer import archive
from tests.api.support import STUDY, caller, ok
from tests.support import sampled
from tests.support.factories import load, table
from tests.support.sampled import answered, draw, mark_the_queue

pytestmark = pytest.mark.django_db


def figures(study, name="scores", columns=("score", "ci_low", "ci_high")):
    return [[row[column] for column in columns] for row in table(study, name)]


def queue(study):
    return [(row["document"], row["answer"]) for row in table(study, "to-mark")]


def test_the_marker_gets_just_the_sample_and_never_sees_the_grader():
    draw(study := answered(), 20)
    cards = [card for question in Question.objects.all() for card in marking.cards(question, marker="ann")]
    assert [(card.mark, card.suggestion, card.confidence) for card in cards] == [(None, None, None)] * 20
    assert marking.progress(study) == marking.Progress(20, 20)
    assert sorted(card.text for card in cards) == sorted(answer for _, answer in queue(study))
    assert sum(row["mark"] == "" for row in table(study, "answers")) == 20
    chances = [float(row["chance"]) for row in table(study, "sample")]
    assert (sum(chances), min(chances) > 0.1) == (pytest.approx(20), True)
    configuration.change(study, {"marking": "people"})
    cards = [card for question in Question.objects.all() for card in marking.cards(question)]
    assert sum(card.suggestion is None and card.mark is None for card in cards) == 20


def test_scores_are_provisional_until_the_queue_is_done_and_then_say_what_they_rest_on():
    study = answered()
    configuration.change(study, {"marking": "sample"})
    assert (steps.next_step(study).title, table(study, "scores")[0]["provisional"]) == ("Draw the sample", "true")
    draw(study, 25, seed=77)
    assert (steps.next_step(study).title, table(study, "scores")[0]["provisional"]) == ("Mark the answers", "true")
    mark_the_queue(study)
    best = table(study, "scores")[0]
    assert best["provisional"] == "false"
    assert "|marking:sample|decisions:25|sample-seed:77|grader:a test grader|" in best["signature"]
    assert float(best["bound_low"]) <= float(best["score"]) <= float(best["bound_high"])
    uncorrected = [row["mark"] for row in table(study, "answers") if row["system"] == best["system"]]
    assert float(best["score"]) > sum(map(float, uncorrected)) / len(uncorrected)
    [pair] = table(study, "comparisons")
    assert float(pair["difference"]) == pytest.approx(float(best["score"]) - float(table(study, "scores")[1]["score"]))
    for name in ("document-scores", "question-scores", "reliability"):
        assert "rest on the grader's marks" in table(study, name)[0]["notes"]
    assert sum(int(row["by_grader"]) for row in table(study, "document-scores")) == Lot.objects.count() - 25
    paragraph = methods.paragraph(Findings(study))
    for words in ("We drew 25 of", "seed 77, chosen by us", "a test grader", "prediction-powered", "Cohen's kappa"):
        assert words in paragraph
    assert "may have been visible" not in paragraph
    assert "prediction-powered" in paper.report(Findings(study))


@pytest.mark.parametrize("how", ["drawn", "outside the sample"])
def test_with_everything_marked_the_table_is_that_of_marking_by_people(how):
    sampled.mark(plain := answered("plain"))
    draw(study := answered(), 15)
    mark_the_queue(study)
    assert figures(study) != figures(plain)
    if how == "drawn":
        draw(study, 1000)
        mark_the_queue(study)
    else:
        sampled.mark(study)
    assert figures(study) == figures(plain)
    assert figures(study, "comparisons", ("difference", "p")) == figures(plain, "comparisons", ("difference", "p"))


def test_a_seed_gives_the_same_draw_in_a_copy_and_a_sample_can_only_grow():
    draw(other := answered("other"), 20)
    draw(study := answered(), 20)
    assert (first := queue(study)) == queue(other)
    draw(study, 20)
    for decisions, seed in ((20, 2), (10, 1)):
        with pytest.raises(QaevalError, match="can't be drawn again"):
            draw(study, decisions, seed)
    for mode in ("people", "assisted", "sample"):
        configuration.change(study, {"marking": mode})
    assert queue(study) == first
    draw(study, 35, seed=None)
    assert set(first) < set(queue(study))
    assert len(queue(study)) == pytest.approx(35, abs=3)
    logged = [row["event"] for row in table(study, "log") if row["event"].startswith("Drew")]
    assert ["which was chosen" in line for line in logged] == [True, False]
    assert f"sample-seed:1+{study.draws.last().seed}|" in table(study, "scores")[0]["signature"]


def test_the_graders_marks_leave_with_the_mode_and_return_once_the_lock_is_free(django_capture_on_commit_callbacks):
    draw(study := answered(), 20)
    mark_the_queue(study)
    before, by_grader = table(study, "scores"), AnswerGroup.objects.filter(suggestions.STANDING)
    configuration.change(study, {"marking": "people"})
    assert not by_grader.exists()
    with django_capture_on_commit_callbacks() as afterwards:
        configuration.change(study, {"marking": "sample"})
    assert (by_grader.exists(), table(study, "scores")[0]["provisional"]) == (False, "true")
    afterwards[0]()
    assert table(study, "scores") == before


@pytest.mark.parametrize("stage", ["no answers", "nothing drawn", "nothing marked", "everything voided"])
def test_every_table_and_page_opens_at_each_stage(admin_client, stage):
    study = sampled.draft() if stage == "no answers" else answered(documents=3)
    configuration.change(study, {"marking": "sample"})
    if stage in ("nothing marked", "everything voided"):
        draw(study, 12)
    if stage == "everything voided":
        mark_the_queue(study)
        for question in Question.objects.all():
            amendments.void(question, "Unclear.")
    assert {row["provisional"] for row in table(study, "scores")} == {str("nothing" in stage).lower()}
    for name in exports.TABLES:
        table(study, name)
    for name in ("change", "mark", "results", "answers", "launch"):
        assert admin_client.get(page_url(study, name), follow=True).status_code == 200


def test_nothing_of_a_draw_exists_until_it_is_made():
    sampling.request(study := answered(), "ann", decisions=20)
    sampling.request(study, "ann", decisions=30)
    assert list(Draw.objects.values_list("decisions", "seed")) == [(30, None)]
    assert (queue(study), table(study, "sample")) == ([], [])


def test_later_answers_get_their_share():
    draw(study := answered(), 20)
    mark_the_queue(study)
    before = Lot.objects.count()
    load("study", "answers", sampled.rows(6, range(5, 10)))
    assert (queue(study), table(study, "scores")[0]["provisional"]) == ([], "true")
    suggestions.suggest(study, sampled.Grader())
    assert len(queue(study)) == pytest.approx(20 / before * (Lot.objects.count() - before), abs=1)
    mark_the_queue(study)
    assert table(study, "scores")[0]["provisional"] == "false"
    assert "in 2 draws" in table(study, "scores")[0]["notes"]


def test_a_mark_from_before_the_draw_that_is_taken_back_gets_its_chance_too():
    sampled.mark(study := answered(), question__document__key="d0")
    draw(study, 20)
    mark_the_queue(study)
    group = AnswerGroup.objects.filter(lot=None, person_mark__isnull=False).first()
    marking.mark_as_person(study, group, None, "ann")
    assert steps.next_step(study).title == "Draw the sample"
    suggestions.suggest(study, sampled.Grader())
    assert Lot.objects.filter(group=group).exists()
    assert marking.progress(study).unmarked == len(queue(study))


def test_marks_from_before_the_draw_count_in_full_and_cost_no_decision():
    sampled.mark(study := answered(), question__document__key="d0")
    draw(study, 20)
    assert "d0" not in {row["document"] for row in table(study, "sample")}
    assert len(queue(study)) == 20
    assert "may have been visible" in methods.paragraph(Findings(study))


def test_accepting_an_answer_or_changing_a_mark_rewrites_neither_the_draw_nor_the_graders_kappa():
    draw(study := answered(), 25)
    mark_the_queue(study)
    before, lots = sample_facts.of(study), list(Lot.objects.values())
    group = AnswerGroup.objects.filter(lot__draw__isnull=False, suggestion=0, text__startswith="right").first()
    marking.mark_as_person(study, group, 0, "ann")
    amendments.accept_answer(group.question, group.text)
    suggestions.suggest(study, sampled.Grader())
    assert (sample_facts.of(study), list(Lot.objects.values())) == (before, lots)
    assert table(study, "scores")[0]["provisional"] == "false"


def test_an_archive_carries_the_sample_and_only_then_needs_the_newer_format():
    def packed():
        with archive.packed(study) as file:
            content = io.BytesIO(file.read())
        return content, json.loads(zipfile.ZipFile(content).read("manifest.json"))["version"]

    study = answered()
    assert packed()[1] == 1
    draw(study, 20)
    mark_the_queue(study)
    content, version = packed()
    made = archive.unpack(content, "a.zip")
    assert (version, made.warnings) == (2, [])
    assert table(made.study, "scores") == table(study, "scores")
    assert methods.paragraph(Findings(made.study)) == methods.paragraph(Findings(study))
    configuration.delete(study)
    assert Draw.objects.count() == 1


def test_the_graders_marks_in_an_export_are_not_taken_for_corrected_elsewhere():
    draw(study := answered(), 20)
    mark_the_queue(study)
    other = sampled.draft("other", documents=6, workers=5)
    load("other", "answers", table(study, "answers"))
    assert "nothing corrects them" in table(other, "scores")[0]["notes"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("door", ["admin", "api", "terminal"])
def test_each_door_draws_once_however_often_it_is_asked_and_says_what_more_would_buy(client, capsys, door):
    study = answered(documents=14)
    client.force_login((api := caller("colleague", study, Role.COLLABORATOR)).user)

    def ask():
        if door == "admin":
            client.post(page_url(study, "mark"), {"action": "draw", "decisions": 20, "seed": 3})
            return client.get(page_url(study, "mark"), follow=True).text
        if door == "api":
            ok(api.post(STUDY + "suggest/", {"marking": "sample", "decisions": 20, "seed": 3}, format="json"), 202)
            return str([row["decisions"] for row in ok(api.get(STUDY + "marking/sample/"))["sample"]["outlooks"] or ()])
        call_command("suggest", "study", "--marking", "sample", "--decisions", "20", "--seed", "3")
        return capsys.readouterr().err

    ask()
    assert mark_the_queue(study).added == 20
    shown = ask()
    assert (list(study.draws.values_list("decisions", "seed")), queue(study)) == ([(20, 3)], [])
    assert shown == "[20, 70, 120]" if door == "api" else "20 so far" in shown and "120" in shown
