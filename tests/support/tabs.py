"""The admin in a browser's tab, on Django's test client: forms are sent as the page has them, with CSRF checked."""

from functools import cached_property

from bs4 import BeautifulSoup
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from qaeval.admin.base import page_url
from qaeval.models import Study

PASSWORD = "a long enough password"


def researcher(name, *studies, superuser=False):
    """A logged-in client. Its `user` may create studies, and owns these."""
    client = Client(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
    client.user = User.objects.create_user(name, password=PASSWORD, is_staff=True, is_superuser=superuser)
    client.user.user_permissions.add(Permission.objects.get(codename="add_study"))
    for study in studies:
        Study.objects.filter(pk=study.pk).update(owner=client.user)
        study.refresh_from_db()
    client.force_login(client.user)
    return client


def file(name, text):
    return SimpleUploadedFile(name, text.encode() if isinstance(text, str) else text)


class Tab:
    def __init__(self, client, url=None, response=None):
        self.client, self.response = client, response or client.get(url, follow=True)
        self.url = self.response.redirect_chain[-1][0] if self.response.redirect_chain else url
        self.status = self.response.status_code

    @cached_property
    def html(self):
        return BeautifulSoup(self.response.text, "html.parser")

    @cached_property
    def text(self):
        return " ".join(self.html.get_text(" ").split())

    @classmethod
    def of(cls, client, study, name, item=None):
        return cls(client, page_url(study, name, item))

    def buttons(self):
        return [
            button
            for button in self.html.select("form[method=post i] button, button[form]")
            if button.get("type", "submit") == "submit" and not button.has_attr("disabled")
        ]

    def button(self, label, nth=0):
        return [button for button in self.buttons() if button.get_text().strip().startswith(label)][nth]

    def form_of(self, button):
        return self.html.find(id=button["form"]) if button.has_attr("form") else button.find_parent("form")

    def fields(self, button):
        """What a browser would send."""
        data = {}
        for field in [*self.form_of(button).select("input, textarea, select"), button]:
            if field.has_attr("name") and not field.has_attr("disabled"):
                data.setdefault(field["name"], []).extend(_values(field, button))
        return {name: values for name, values in data.items() if values}

    def press(self, button, typed=None, nth=0):
        """None in `typed` unticks a box."""
        button = self.button(button, nth) if isinstance(button, str) else button
        data = {name: value for name, value in (self.fields(button) | (typed or {})).items() if value is not None}
        for value in data.values():
            if hasattr(value, "seek"):
                value.seek(0)
        url = self.form_of(button).get("action") or self.url
        return Tab(self.client, url, self.client.post(url, data, follow=True))

    def value(self, name):
        return _values(self.html.find(attrs={"name": name}), None)[0].replace("\r\n", "\n")


def _values(field, pressed):
    kind = field.get("type", "text")
    if field.name == "textarea":
        return [field.get_text().removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n")]
    if field.name == "select":
        chosen = field.select("[selected]") or ([] if field.has_attr("multiple") else field.select("option")[:1])
        return [option.get("value", "") for option in chosen]
    if kind in ("checkbox", "radio"):
        return [field.get("value", "on")] * field.has_attr("checked")
    if kind == "file" or (kind == "submit" and field is not pressed):
        return []
    value = field.get("value", "")
    return [value if kind == "hidden" else value.replace("\r", "").replace("\n", "")]
