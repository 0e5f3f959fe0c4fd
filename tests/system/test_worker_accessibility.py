"""axe-core on each page that a worker can meet."""

import pytest

from tests.support.accessibility import serious_faults

pytestmark = pytest.mark.system


@pytest.mark.slow
def test_the_workers_pages_have_no_serious_fault(site, browser, standin, prolific):
    site.environment["QAEVAL_NEW_WORKERS_PER_HOUR"] = "1"
    server = site.serve("serve", "--only", "web", "payments")
    settings = "from qaeval.models import Study; Study.objects.filter(pk=1).update(practice=True, attention_checks=1)"
    launched = site.draft(
        1,
        1,
        ("clone", "study", "hits"),
        ("clone", "study", "places"),
        ("launch", "hits", "--via", "mturk", "--endpoint", standin.url, "--yes"),
        ("launch", "places", "--via", "prolific", "--endpoint", prolific.endpoint, "--yes"),
        ("shell", "-c", settings),
        ("launch", "study", "--via", "link", "--require-id"),
    )
    link, page, faults = launched.stdout.splitlines()[-1], browser.new_context().new_page(), {}

    def check(name, text):
        page.get_by_text(text).first.wait_for()
        faults[name] = serious_faults(page)

    def press(name):
        page.get_by_role("button", name=name).first.click()

    def answer():
        page.locator("#answer-1").fill("a storm")
        page.get_by_role("checkbox").last.check()
        press("Submit")

    person = "a" * 24
    page.goto(link)
    check("consent", "Your consent")
    page.get_by_role("link", name="I don't agree").click()
    check("declined", "Nothing about you was stored")
    page.go_back()
    page.get_by_label("Your id").fill(person)
    press("I agree, start")
    check("practice", "Practice first")
    press("Stop without answering")
    check("stopped", "You have stopped")
    press("Start a task")
    answer()
    check("feedback", "How the practice went")
    press("Start the real task")
    check("task", "To show that you are reading")
    page.set_viewport_size({"width": 360, "height": 700})
    press("Submit")
    check("mistakes", "Not submitted yet")
    answer()
    check("code", "Your completion code")
    page.goto(f"{link}?worker=late")
    press("I agree, start")
    check("too many", "Please try again a little later")
    site.run("pause", "study")
    page.goto(link)
    page.get_by_label("Your id").fill("stranger")
    press("Continue")
    check("way back", "Nobody has taken part with this id")

    page.goto(f"{prolific.url}/?participant={person}")
    press("Take part")
    check("no work", "no task")

    [hit] = standin.market.hits.values()
    page.goto(hit.url)
    check("preview", "Accept the HIT")
    work = standin.market.accept(hit, "ANN")
    page.route(f"{server.url}/static/**/*.js", lambda route: route.abort())  # The script would leave the last page.
    page.goto(f"{hit.url}?hitId={hit.id}&assignmentId={work.id}&workerId=ANN&turkSubmitTo={standin.url}")
    press("I agree, start")
    answer()
    check("hand-back", "Finish the HIT")
    assert faults == {name: {} for name in faults}
