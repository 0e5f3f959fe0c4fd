import pytest

from qaeval.models import Study
from qaeval.studies.core import locking
from tests.support.factories import answer, claim, launched


@pytest.mark.django_db(transaction=True)
def test_the_steps_of_a_turn_see_the_study_afresh_and_fail_together():
    study = launched()
    task = claim(study, "ann")
    Study.objects.update(task_minutes=7)
    with pytest.raises(ZeroDivisionError), locking.turn(study):
        assert study.task_minutes == 7
        assert answer(task)
        raise ZeroDivisionError
    assert answer(task), "the first submission was rolled back, and the lock is free again"
