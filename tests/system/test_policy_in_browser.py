"""Chromium refuses nothing on any kind of page."""

import pytest

from qaeval.recruiters import registry
from tests.support.factories import answer, claim, launched

pytestmark = [pytest.mark.system, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def paths(admin_user):
    """Made before the browser starts, since Django refuses queries beside Playwright's event loop."""
    study = launched()
    answer(claim(study, "ada"), "Someone", "blue")
    tabs = [f"/admin/qaeval/study/{study.pk}/{tab}/" for tab in ("mark", "results")]
    accounts = ["/admin/auth/user/", "/admin/qaeval/team/", f"/admin/auth/user/{admin_user.pk}/change/"]
    return [*tabs, *accounts, "/api/token/", "/api/docs/", registry.of(study).worker_url(study, "")]


def test_no_page_breaks_the_content_security_policy(live_server, paths, browser):
    page, refused = browser.new_page(), []
    page.on("console", lambda message: "Content Security Policy" in message.text and refused.append(message.text))
    page.on("pageerror", lambda error: refused.append(error.message))
    page.goto(live_server.url)
    page.get_by_label("Username").fill("admin")
    page.locator("[name=password]").fill("password")
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="New study").first.wait_for()
    for path in paths:
        assert page.goto(live_server.url + path).ok, path
        page.locator("h1:visible, h2:visible").first.wait_for()
        assert refused == [], path
