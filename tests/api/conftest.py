import os

import pytest

from qaeval.analysis import figures
from qaeval.recruiters import registry
from qaeval.studies.core.roles import Role
from tests.api.support import caller
from tests.support.crowds import BASE, ProlificCrowd
from tests.support.factories import draft


@pytest.fixture(autouse=True)
def undrawn_plots(monkeypatch):
    """Drawing is slow, many of these tests visit every route, and the plots have tests of their own."""
    if not os.environ.get("QAEVAL_TEST_FUZZ_EXAMPLES"):
        monkeypatch.setattr(figures, "render", lambda draw, format="svg", **labels: format.encode())


@pytest.fixture
def study(db):
    return draft()


@pytest.fixture
def api(study):
    return caller("owner", study, Role.OWNER, creates=True)


@pytest.fixture
def crowd(prolific):
    return ProlificCrowd(prolific)


@pytest.fixture
def paid(transactional_db, crowd):
    """A study on Prolific's stand-in, in which three submissions await review."""
    study = draft("paid", documents=1, systems=2, workers=3)
    options = {"endpoint": crowd.standin.endpoint, "reward": "0.50", "budget": "50", "review_by_hand": True}
    registry.launch(study, "prolific", options, BASE)
    study.work = [crowd.work(number, {"answer-1": "Ada", "answer-2": "crimson"}) for number in range(3)]
    for work in study.work:
        crowd.took(work, 600)
    registry.request_sync(study)
    return study
