from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from qaeval.admin.base import page_url
from qaeval.formats import limits
from qaeval.models import StagedFile
from tests.support.factories import draft, load

pytestmark = pytest.mark.django_db
DOCUMENTS = "id,article,highlights\n007,<b>It</b> rained.,Rain\n"


def send(client, url, data):
    response = client.post(url, data, follow=True)
    assert response.status_code == 200
    return client, url, BeautifulSoup(response.text, "html.parser")


def upload(client, study, content, tab="documents", name="f.csv", **more):
    file = SimpleUploadedFile(name, content.encode())
    return send(client, page_url(study, tab), {"action": "upload", "preview": "1", "file": file, **more})


def press(page, label, **changes):
    """Send a button's form as a browser would."""
    client, url, html = page
    button = html.find("button", string=label)
    form = button.find_parent("form")
    inputs = form.select("input:not([type=checkbox]), input[checked]")
    data = {field["name"]: field.get("value", "on" if field["type"] == "checkbox" else "") for field in inputs}
    data |= {s["name"]: (s.find(selected=True) or s.option)["value"] for s in form.select("select")}
    return send(client, url, data | {"action": button["value"]} | changes)


def text(page):
    return " ".join(page[2].get_text(" ").split())


@pytest.mark.parametrize(
    ("tab", "content"),
    [
        ("documents", DOCUMENTS),
        ("questions", "document,question,answer\nd0,Why?,007"),
        ("systems", "document,system,summary\nd0,007,It rained."),
        ("results", "document,system,question,worker,answer\nd0,alphasum,Who runs the mill?,w,007"),
    ],
)
def test_an_upload_is_previewed_and_loads_only_when_confirmed(admin_client, tab, content):
    study = draft()
    events = study.events.count()
    preview = upload(admin_client, study, content, tab)
    assert "007" in [cell.get_text() for cell in preview[2].select(".first-rows td")]
    assert not preview[2].select(".first-rows b")
    assert ("1 added" in text(preview), study.events.count()) == (True, events)
    assert "1 added" in text(press(preview, "Load"))
    assert (study.events.count(), StagedFile.objects.count()) == (events + 1, 0)
    assert "1 added" in text(press(preview, "Load")) and study.events.count() == events + 1
    assert "0 added, 1 unchanged" in text(upload(admin_client, study, content, tab))


def test_unclear_columns_are_chosen_before_loading(admin_client):
    study = draft()
    page = upload(admin_client, study, "My notes\nkey;text;teaser\n007;It rained.;Rain\n")
    assert 'row 2: no column "id" or "highlights"' in text(page)
    assert not page[2].find("button", string="Load")
    page = press(page, "Preview again", **{"field-id": "key"})
    press(press(press(page, "Preview again", **{"field-highlights": "teaser"}), "Preview again"), "Load")
    assert study.documents.get(key="007").highlights == ["Rain"]


def test_options_can_be_set_in_the_preview_and_hold_when_loading(admin_client):
    study = draft()
    page = upload(admin_client, study, "id,summary\nd0,It rained.\nelsewhere,x\n", "systems")
    page = press(page, "Preview again", system="mine")
    assert 'row 3: the study has no document "elsewhere"' in text(page)
    assert "1 added, 1 skipped" in text(press(press(page, "Preview again", skip_unknown="on"), "Load"))
    assert study.systems.get(name="mine").summaries.count() == 1


def test_a_study_that_changed_since_the_preview_is_checked_again(admin_client):
    preview = upload(admin_client, draft(), DOCUMENTS)
    load("study", "documents", [{"id": "007", "article": "Other.", "highlights": "x"}])
    assert "the study has a different document" in text(press(preview, "Load"))


@pytest.mark.parametrize("change", ["actor", "study", "created_at"])
def test_a_staged_file_is_only_for_its_sender_and_study_and_not_for_long(admin_client, change):
    study, other = draft(), draft("other")
    preview = upload(admin_client, study, DOCUMENTS)
    values = {"actor": "someone", "study": other, "created_at": timezone.now() - timedelta(hours=3)}
    StagedFile.objects.update(**{change: values[change]})
    assert "no longer kept" in text(press(preview, "Load"))
    assert study.documents.count() == 2
    press(upload(admin_client, study, DOCUMENTS), "Cancel")
    assert StagedFile.objects.count() == (change != "created_at")


def test_an_upload_past_the_limit_is_neither_kept_nor_loaded(admin_client, monkeypatch):
    study = draft()
    monkeypatch.setattr(limits, "LARGEST_FILE", 10)
    assert "f.csv: the file has" in text(upload(admin_client, study, DOCUMENTS))
    assert not StagedFile.objects.exists()
