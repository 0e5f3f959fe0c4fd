import pytest

from tests.support.crowds import ProlificCrowd


@pytest.fixture
def crowd(prolific):
    return ProlificCrowd(prolific)
