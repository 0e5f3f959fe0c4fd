import io

import pytest
from django.core.management import call_command

from qaeval.models import Summary
from tests.support import factories


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run", stdout=(output := io.StringIO()))
    assert output.getvalue() == "No changes detected\n"


@pytest.mark.django_db(transaction=True)
def test_summaries_stored_without_rouge_get_it():
    factories.draft(documents=1, systems=1)
    before = list(Summary.objects.values())
    call_command("migrate", "qaeval", "0001", verbosity=0)
    call_command("migrate", verbosity=0)
    assert list(Summary.objects.values()) == before
    assert before[0]["rouge1"] > 0
