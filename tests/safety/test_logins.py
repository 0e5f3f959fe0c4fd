from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.safety import logins

pytestmark = pytest.mark.django_db
RIGHT, SCHOOL, HOME = "the right password", "192.0.2.1", "192.0.2.2"


@pytest.fixture(autouse=True)
def ada(monkeypatch):
    for name, limit in {"PER_ACCOUNT_AND_ADDRESS": 3, "PER_ACCOUNT": 5, "PER_ADDRESS": 8}.items():
        monkeypatch.setattr(logins, name, limit)
    return User.objects.create_user("ada", password=RIGHT, is_staff=True)


def attempt(username="ada", password="wrong", address=SCHOOL, **headers):
    return Client().post("/admin/login/", {"username": username, "password": password}, REMOTE_ADDR=address, **headers)


def lock_out(**who):
    assert [attempt(**who).status_code for _ in range(4)] == [200, 200, 200, 429]


@pytest.mark.parametrize("username", ["ada", "nobody"])
def test_wrong_passwords_end_on_a_page_that_says_how_long_to_wait_whether_or_not_the_account_exists(username):
    lock_out(username=username)
    refused = attempt(username, RIGHT)
    assert (refused.status_code, "sessionid" in refused.cookies) == (429, False)
    assert "Try again in 15 minutes" in refused.text
    assert 800 < int(refused["Retry-After"]) <= 900


def test_one_persons_mistakes_lock_out_neither_their_classroom_nor_themselves_elsewhere():
    lock_out()
    for _ in range(10):
        attempt()
    for number in range(12):
        User.objects.create_user(f"pupil{number}", password=RIGHT, is_staff=True)
        assert [attempt(f"pupil{number}", password).status_code for password in ("typo", RIGHT)] == [200, 302]
    assert attempt(password=RIGHT, address=HOME).status_code == 302


def test_guessing_at_one_account_from_many_addresses_is_stopped():
    assert [attempt(address=f"198.51.100.{n}").status_code for n in range(6)] == [200] * 5 + [429]


def test_guessing_at_many_accounts_from_one_address_is_stopped_whatever_it_claims_to_forward():
    codes = [attempt(f"user{n}", HTTP_X_FORWARDED_FOR=f"198.51.100.{n}").status_code for n in range(9)]
    assert codes == [200] * 8 + [429]
    assert attempt(password=RIGHT, address=HOME).status_code == 302


@pytest.mark.parametrize("way", ["waiting", "the command", "the command for all", "a new password"])
def test_a_lock_is_lifted_by(way, ada):
    lock_out()
    if way == "waiting":
        AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=15))
    elif way == "a new password":
        ada.set_password(RIGHT)
        ada.save()
    else:
        call_command("unlock", *["ada"] * (way == "the command"))
    assert attempt(password=RIGHT).status_code == 302


def test_unlocking_one_account_leaves_the_others_and_refuses_an_unknown_name():
    lock_out(username="nobody")
    call_command("unlock", "ada")
    assert attempt("nobody").status_code == 429
    with pytest.raises(QaevalError, match="no account called 'adda'"):
        call_command("unlock", "adda")


def test_logins_without_a_request_are_not_counted(client):
    lock_out()
    assert client.login(username="ada", password=RIGHT)


def test_no_typed_name_password_or_address_is_stored_or_logged(caplog):
    caplog.set_level("DEBUG", "axes")
    lock_out(username="typed-in-the-wrong-box", password="nearly-right")
    assert attempt(password=RIGHT).status_code == 302
    rows = [row for model in apps.get_app_config("axes").get_models() for row in model.objects.values()]
    assert len(rows) == 1
    assert [text for text in ("wrong-box", "nearly-right", RIGHT, SCHOOL) if text in f"{rows} {caplog.text}"] == []


def test_another_browser_gets_no_more_guesses():
    assert [attempt(HTTP_USER_AGENT=f"browser {n}").status_code for n in range(4)] == [200, 200, 200, 429]


def test_logging_in_to_ones_own_account_does_not_clear_the_guesses_at_others():
    for number in range(8):
        assert (attempt(password=RIGHT).status_code, attempt(f"user{number}").status_code) == (302, 200)
    assert attempt("one more").status_code == 429


def test_guesses_while_locked_out_neither_count_nor_lengthen_the_wait():
    lock_out()
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=13))
    assert all("Try again in 2 minutes" in attempt().text for _ in range(2))
    assert logins.unlock("ada") == 3


def test_a_session_from_the_first_release_is_still_logged_in(client, ada):
    client.force_login(ada, "qaeval.safety.logins.LimitedBackend")
    assert client.get("/api/token/").status_code == 200
