"""What Chromium keeps of a worker's typing, and for how long."""

import pytest
from django.http import HttpResponseRedirect
from playwright.sync_api import expect

from qaeval.recruiters import registry
from qaeval.recruiters.link import views
from tests.support.factories import launched
from tests.support.installation import eventually
from tests.system.conftest import browser as browser

pytestmark = [pytest.mark.system, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def link(live_server):
    """Made before the browser starts, since Django refuses queries beside Playwright's event loop."""
    study = launched(documents=3, workers=3)
    return registry.of(study).worker_url(study, live_server.url)


def enter(context, link, worker):
    page = context.new_page()
    page.goto(f"{link}?worker={worker}")
    if not page.locator("#summary").count():
        press(page, page.get_by_role("button").inner_text())
    return page


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def type_in(page, text):
    page.locator("#answer-1").fill(text)
    page.get_by_role("checkbox").last.check()


def stored(page):
    return page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}, history.state])")


def test_typing_outlives_the_tab_and_a_failed_submission_but_not_the_task(link, browser):
    context = browser.new_context()
    page = enter(context, link, "ann")
    type_in(page, "Ann's words")
    page.route("**/task/**", lambda route: route.fulfill(status=502, body="Bad gateway"))
    press(page, "Submit and continue")
    page.close()
    expect(enter(context, link, "bob").locator("#answer-1")).to_have_value("")

    page, twin = enter(context, link, "ann"), enter(context, link, "ann")
    expect(page.locator("#answer-1")).to_have_value("Ann's words")
    expect(page.get_by_role("checkbox").last).to_be_checked()
    with page.expect_navigation():
        page.locator("#answer-1").press("Enter")
    expect(page.get_by_text("Task 2 of")).to_be_visible()
    expect(page.locator("#answer-1")).to_have_value("")
    type_in(twin, "Ann's words, too late")
    assert "words" not in stored(page) + stored(twin)

    type_in(page, "More words")
    press(page, "Submit and finish")
    assert "words" not in stored(page)


def test_a_tab_that_was_left_open_does_not_undo_later_typing(link, browser):
    context = browser.new_context()
    forgotten, page = enter(context, link, "ann"), enter(context, link, "ann")
    type_in(page, "Later words")
    page.close()
    expect(forgotten.locator("#answer-1")).to_have_value("Later words")
    forgotten.locator("#answer-1").dispatch_event("paste")
    forgotten.close()
    expect(enter(context, link, "ann").locator("#answer-1")).to_have_value("Later words")


def test_a_draft_sent_from_another_browser_beats_older_typing_and_old_typing_expires(link, browser):
    home, phone = browser.new_context(), browser.new_context(java_script_enabled=False)
    type_in(enter(home, link, "ann"), "Older")
    type_in(page := enter(phone, link, "ann"), "Newer")
    press(page, "Stop without answering")
    expect((page := enter(home, link, "ann")).locator("#answer-1")).to_have_value("Newer")
    type_in(page, "Newest")
    assert "Newest" in stored(enter(home, link, "ann"))
    page.clock.set_fixed_time(page.evaluate("Date.now() / 1000") + 15 * 24 * 3600)
    assert "Newest" not in stored(enter(home, link, "bob"))


@pytest.mark.parametrize("ending", ["page", "marketplace"])
def test_typing_goes_however_a_recruiter_ends_the_task(link, browser, monkeypatch, ending):
    def finished(self, assignment, *, just_now):
        if ending == "page":
            return views.notice(self.request, None, "Done", "")
        return HttpResponseRedirect(self.request.build_absolute_uri("/static/qaeval/worker.css"))

    monkeypatch.setattr(views.Task, "finished", finished)
    type_in(page := enter(browser.new_context(), link, "ann"), "Last words")
    finished_task = page.url
    press(page, "Submit and continue")
    assert "words" not in stored(page)

    type_in(enter(page.context, link, "bob"), "Bob's words")
    page.goto(finished_task)
    assert "Bob's words" in stored(page)


def test_typing_survives_a_reload_and_the_tab_in_a_browser_that_denies_storage(link, browser):
    context = browser.new_context()
    context.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})")
    page = enter(context, link, "ann")
    for text in ("First words", "Second words"):
        type_in(page, text)
        page.reload()
        expect(page.locator("#answer-1")).to_have_value(text)
    type_in(page, "Last words")
    task = page.url
    page.close()
    eventually(lambda: "Last words" in context.request.get(task).text(), 10)
    expect((page := enter(context, link, "ann")).locator("#answer-1")).to_have_value("Last words")
    type_in(page, "Final words")
    press(page, "Submit and continue")
    page.go_back()
    left = page.evaluate("JSON.stringify(history.state)") + page.content()
    assert ("Last words" in left, "Final words" in left) == (False, False)
