"""tests/releases checks that every former name imports. These check that they warn, and still do their work."""

import sys
from importlib import import_module

import httpx
import pytest

from qaeval.admin.base import page_url
from qaeval.rehearsal.crowd import SimulatedWorker
from qaeval.studies.core import access, roles
from qaeval.studies.marking import amendments
from qaeval.studies.material import questions


def former(module):
    sys.modules.pop(module, None)
    with pytest.warns(DeprecationWarning, match=module):
        return import_module(module)


def test_a_former_path_gives_the_present_module():
    assert former("qaeval.studies.access") is access


def test_a_name_that_left_its_module_says_where_it_went():
    with pytest.warns(DeprecationWarning, match=r"Use qaeval\.studies\.marking\.amendments\.void") as caught:
        assert questions.void is amendments.void
    assert caught[0].filename == __file__
    assert not hasattr(questions, "never_existed")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_functions_that_are_gone_have_stand_ins(admin_user):
    study = roles.create(admin_user, "pilot", "Pilot", 3)
    assert (study.owner, study.name, study.workers_per_summary) == (admin_user, "Pilot", 3)
    assert former("qaeval.admin.next_step").next_step(study).url == page_url(study, "documents")


def test_a_simulated_worker_keeps_its_former_methods(standin, prolific):
    with httpx.Client(trust_env=False) as client:
        worker = SimulatedWorker("A1", client)
        assert not worker.work_through_hits(standin.url)
        assert not worker.work_through_bundle(prolific.url)
