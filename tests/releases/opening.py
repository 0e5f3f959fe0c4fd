"""What an installation gives to its users. This runs inside the installation, whether it is recorded or tested."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from bs4 import BeautifulSoup
from django.core.management import call_command
from django.test import Client

# Invented for the fixtures. They open nothing else.
SECRET_KEY = "the-key-of-the-release-fixtures-which-is-no-secret"
PASSWORD = "fixture-password"
TOKEN = "0" * 40
REPORT = ("shell", "--no-imports", "-c", "from tests.releases import opening; opening.report()")
"""The arguments with which `qaeval` answers request.json in reply.json."""


def command(*arguments):
    with redirect_stdout(io.StringIO(newline="")) as output, redirect_stderr(io.StringIO()):
        call_command(*map(str, arguments))
    return output.getvalue()


def tables(exports):
    """Each of `exports` is what follows `qaeval export`, such as "pilot workers --real-ids"."""
    return {export: command("export", *export.split()) for export in exports}


def totals(study):
    shown = dict(line.partition(": ")[::2] for line in command("money", study).splitlines())
    return {name: shown[name] for name in ("Paid, with fees", "Committed")}


def client(**options):
    return Client(SERVER_NAME="127.0.0.1", **options)


def doors(task_in_hand):
    """What the owner's token, the marker's password and a worker's link each lead to."""
    api, browser = client(headers={"Authorization": f"Token {TOKEN}"}), client()
    browser.post("/admin/login/", {"username": "marker", "password": PASSWORD})
    listed = BeautifulSoup(browser.get("/admin/qaeval/study/").text, "html.parser").get_text(" ").split()
    slugs = sorted(study["slug"] for study in api.get("/api/v1/studies/").json()["results"])
    task = BeautifulSoup(client().get(task_in_hand).text, "html.parser")
    return {
        "the owner's studies": slugs,
        "the marker's studies": [slug for slug in slugs if slug in listed],
        "members": [[m["username"], m["role"]] for m in api.get("/api/v1/studies/pilot/members/").json()["results"]],
        "summary in hand": [line.get_text(strip=True) for line in task.select("#summary li")],
        "saved answer": [field.get("value") or field.get_text() for field in task.select("[name=answer-1]")],
    }


def report():
    asked = json.loads(Path("request.json").read_text())
    for arguments in asked["commands"]:
        command(*arguments)
    found = {"tables": tables(asked["exports"]), "doors": asked["task"] and doors(asked["task"])}
    found["totals"] = {study: totals(study) for study in asked.get("totals", ())}
    Path("reply.json").write_text(json.dumps(found))
