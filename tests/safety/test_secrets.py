"""A marketplace or a library may repeat a secret in its error, and none of that may be kept or shown."""

import runpy
import sys

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core import serializers
from django.core.exceptions import ImproperlyConfigured

from qaeval import cli
from qaeval.errors import QaevalError
from qaeval.models import Job, Summary
from qaeval.recruiters import registry
from qaeval.recruiters.prolific.calls import Calls
from qaeval.safety import api_tokens
from qaeval.settings import backends
from qaeval.studies.material import generation
from qaeval.studies.pay import ledger
from qaeval.studies.publishing import exports
from tests.support.crowds import BASE
from tests.support.factories import draft
from tests.support.secrets import ENVIRONMENT, SECRETS

PLAIN = [secret for secret in SECRETS if "broker" not in secret]


@pytest.fixture
def leaking(monkeypatch, settings):
    for name, value in ENVIRONMENT.items():
        if name != "CELERY_BROKER_URL":  # Celery would use it.
            monkeypatch.setenv(name, value)

    def function_that_raises(kind):
        def fail(*_, **__):
            raise kind(" ".join([*PLAIN, settings.SECRET_KEY]))

        return fail

    return function_that_raises


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("kind", [ledger.Refused, RuntimeError])
def test_no_secret_is_stored_or_exported(leaking, prolific, monkeypatch, settings, kind):
    monkeypatch.setattr(Calls, "send", leaking(kind))
    monkeypatch.setattr("summarizers.lead.summarize", leaking(kind))
    generation.request(draft("other"), ["lead"], {})
    registry.launch(study := draft(), "prolific", {"endpoint": prolific.endpoint, "reward": "0.50"}, BASE)
    rows = [row for model in apps.get_app_config("qaeval").get_models() for row in model.objects.all()]
    text = serializers.serialize("json", rows) + "".join(exports.as_csv(study, "ledger"))
    assert "[hidden]" in Job.objects.get(kind="sync").error
    assert "[hidden]" in Summary.objects.filter(state="failed")[0].error
    assert [secret for secret in (*PLAIN, settings.SECRET_KEY) if secret in text] == []


@pytest.mark.parametrize("kind", [QaevalError, RuntimeError])
def test_no_secret_is_in_a_commands_last_words(leaking, monkeypatch, kind):
    monkeypatch.setattr(cli, "_run", leaking(kind))
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    monkeypatch.setattr(sys, "argv", ["qaeval"])
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    with pytest.raises(SystemExit) as stopped:
        cli.main()
    assert stopped.value.code.endswith(" [hidden]" * (len(PLAIN) + 1))


@pytest.mark.parametrize("name", ["DATABASE_URL", "CELERY_BROKER_URL"])
def test_a_password_that_breaks_its_url_is_not_repeated(monkeypatch, name):
    monkeypatch.setenv(name, "postgres://qaeval:first/second@127.0.0.1/qaeval")
    with pytest.raises(ImproperlyConfigured, match=f"In the password in {name}, write / as %2F"):
        runpy.run_path(backends.__file__)


def test_no_token_shows_when_several_users_are_deleted_at_once(admin_client):
    users = [User.objects.create_user(name) for name in ("ada", "bob")]
    keys = list(map(api_tokens.issue, users))
    form = {"action": "delete_selected", "_selected_action": [user.pk for user in users]}
    page = admin_client.post("/admin/auth/user/", form)
    assert str(page.context["deletable_objects"]).count("API token") == 2
    assert [key for key in keys if key in page.text] == []
