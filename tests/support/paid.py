"""A paid study on a stand-in, and what its researcher sees of it."""

from bs4 import BeautifulSoup

from qaeval.admin.base import page_url
from qaeval.models import Job, Submission
from qaeval.recruiters import registry
from tests.support.crowds import BASE
from tests.support.factories import draft

REASON = "You did not type the words that the attention checks asked for, which the instructions required. " * 2


def terms(crowd, **options):
    return {"endpoint": crowd.standin.endpoint, "reward": "1.00", **options}


def launch(crowd, options=None, **design):
    """On Prolific that is four places of three tasks, and on MTurk three HITs of four places."""
    study = draft(**{"documents": 3, **design})
    registry.launch(study, crowd.via, terms(crowd, **options or {}), BASE)
    return study


def sync(study, times=2):
    for _ in range(times):
        registry.request_sync(study)
        assert Job.objects.get(study=study).error == ""
    study.refresh_from_db()


def status(study):
    study.refresh_from_db()
    return " ".join(registry.status(study))


def submission(work):
    return Submission.objects.get(external_id=work.id)


def begin(crowd, number, tasks):
    work, page = crowd.start(number)
    for _ in range(tasks):
        page = crowd.answer(page)
    return work, page


def html(response):
    return BeautifulSoup(response.text, "html.parser")


def balances(browser, study):
    """Earned, paid and owed on the Workers tab, by worker."""
    rows = html(browser.get(page_url(study, "workers"))).select("#workers tbody tr")
    return {row.a.text: " ".join(cell.text for cell in row.select("td")[-3:]) for row in rows}


def agree(browser, preview, **changes):
    """Send a preview's form as a browser would. A change to None unticks a box."""
    fields = {}
    for field in html(preview).select("#preview input"):
        if field["type"] == "hidden" or field.has_attr("checked"):
            fields.setdefault(field["name"], []).append(field.get("value", "on"))
    data = {name: value for name, value in (fields | changes).items() if value is not None}
    return browser.post(preview.request["PATH_INFO"], data, follow=True)
