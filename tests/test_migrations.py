import io

import pytest
from django.core.management import call_command


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run", stdout=(output := io.StringIO()))
    assert output.getvalue() == "No changes detected\n"
