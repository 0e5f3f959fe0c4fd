"""A Prolific study without the API, whose only news is the export."""

import csv
import io
from decimal import Decimal

import pytest

from qaeval.formats.files.reading import Upload
from qaeval.recruiters import registry
from qaeval.recruiters.prolific import export
from qaeval.recruiters.prolific.standin.records import Listing
from qaeval.studies.crowd import counting
from qaeval.studies.pay import budget, ledger, payments
from tests.support.crowds import BASE
from tests.support.paid import REASON, begin, launch, status, submission

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def study(crowd):
    study = launch(crowd, {"by_hand": True, "budget": "50"})
    pasted = {"external_study_url": registry.worker_url(study, BASE), "total_available_places": 4, "reward": 100}
    crowd.market.studies["s"] = Listing("s", pasted | {"maximum_allowed_time": 60}, "ACTIVE")
    return study


def download(crowd):
    return crowd.market.export(crowd.listings()[0])


def upload(study, text):
    return " ".join(export.load(study, Upload("export.csv", text.encode()), ""))


def to_paste(study):
    return [text for text in registry.paying(study).to_paste(study).values() if text]


def test_an_older_export_does_not_undo_a_return(crowd, study):
    work = crowd.work(1)
    older = download(crowd)
    crowd.give_back(work)
    upload(study, download(crowd)), upload(study, older)
    assert (submission(work).status, to_paste(study)) == ("returned", [])
    assert not study.assignments.filter(counted=True).exists()


def test_a_submission_that_is_only_listed_for_approval_can_be_rejected(crowd, study):
    work = crowd.work(1)
    upload(study, download(crowd))
    assert to_paste(study) == [work.id]
    assert registry.reject(study, [submission(work)], REASON, "OTHER", "") == 1
    upload(study, download(crowd))
    assert to_paste(study) == []
    crowd.market.reject(work)
    upload(study, download(crowd))
    assert (ledger.open_entries(study).count(), budget.spending(study).paid) == (0, 0)


def test_an_export_does_not_forget_a_request_to_return(crowd, study):
    work, _ = begin(crowd, 1, 3)
    payments.request_return(study, [submission(work)], "Please return it.", "")
    ledger.decide(study, study.ledger.get(kind="return"), "done", "")
    crowd.market.complete(work, study.recruiter_options["code"])
    upload(study, download(crowd))
    assert (submission(work).return_requested, to_paste(study)) == (True, [])


@pytest.mark.parametrize("with_time_taken", [True, False])
def test_dates_as_a_spreadsheet_saves_them_keep_the_times(crowd, study, with_time_taken):
    crowd.took(work := crowd.work(1), 372)
    rows = list(csv.DictReader(io.StringIO(download(crowd))))
    if not with_time_taken:
        upload(study, download(crowd))
        del rows[0]["Time taken"]
    rows[0] |= {"Started at": "01/12/2026 10:00", "Completed at": "01/12/2026 10:06"}
    said = upload(study, "\r\n".join(";".join(cells) for cells in (rows[0], rows[0].values())))
    assert submission(work).seconds == 372
    assert ("export.csv, row 2" in said and "01/12/2026 10:06" in said) != with_time_taken


def test_bonuses_are_listed_by_participant_id(crowd, study):
    work = crowd.work(1)
    crowd.market.approve(work)
    upload(study, download(crowd))
    payments.bonus_each(study, [submission(work)], Decimal("0.25"), "Thanks.", "x", "")
    assert to_paste(study) == [f"{work.participant},0.25"]


@pytest.mark.parametrize("pasted", [True, False])
def test_someone_who_is_paid_after_a_time_out_and_completes_late_is_paid_once(crowd, study, pasted):
    work, _ = begin(crowd, 1, 3)
    crowd.market.time_out(work)
    upload(study, download(crowd))
    payments.pay_unpaid_work(study, [submission(work)], "researcher")
    assert to_paste(study) == [work.id]
    if not pasted:
        crowd.market.complete(work, study.recruiter_options["code"])
        upload(study, download(crowd))
        assert to_paste(study) == [work.id]
    crowd.market.approve(work)
    upload(study, download(crowd))
    assert (to_paste(study), payments.unpaid_work(study), budget.spending(study).paid) == ([], {}, Decimal("1.33"))


def test_the_overview_says_how_many_places_to_add(crowd, study):
    for number in range(4):
        crowd.work(number)
    upload(study, download(crowd))
    assert "place on Prolific" not in status(study)
    counting.exclude(study, study.assignments.filter(worker__name=crowd.name(0)), "A colleague.", "")
    assert "Add 1 place on Prolific, unless it already has 5 in all." in status(study)
