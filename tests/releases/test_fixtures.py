"""What each release wrote opens to the tables that it gave then. `record.py` writes a release's folder."""

import csv
import io
import json
import lzma
import os
import re
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from tests.releases import opening
from tests.support.installation import Installation
from tests.system.conftest import new_database

RELEASES = sorted(path for path in Path(__file__).parent.iterdir() if path.name[0].isdigit())
REWORDED = {
    r"Rule 1 is broken: ": "",
    r"Rule 2 is broken: (1 summary) with": r"\1 has",
    r"Rule 2 is broken: ([\d,]+ summaries) with": r"\1 have",
}
"""A note as a release had it, and as it is now."""
CORRECTED = {"0.1.0": {"ci_low", "ci_high", "p", "p_adjusted", "significant", "group"}}
"""Columns whose method was wrong in a release. 0.1.0 left out that workers differ in which system suits them."""

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def about(release):
    return json.loads((release / "about.json").read_text())


def recorded(path):
    with ZipFile(path) as archive:
        return {name.removesuffix(".csv"): archive.read(name).decode() for name in archive.namelist()}


def opened(site, exports, task=None, commands=(), totals=()):
    asked = {"commands": commands, "exports": list(exports), "task": task, "totals": list(totals)}
    (site.folder / "request.json").write_text(json.dumps(asked))
    site.run(*opening.REPORT)
    return json.loads((site.folder / "reply.json").read_text())


def rows(export, text, release):
    found = list(csv.DictReader(io.StringIO(text, newline="")))
    if export.endswith(" log"):  # Restoring and unarchiving each add a line.
        made_at = datetime.fromisoformat(about(release)["made_at"])
        earlier = [row for row in found if datetime.fromisoformat(row["time"]) <= made_at]
        assert len(found) <= len(earlier) + 1
        return earlier
    for row in found:
        if "signature" in row:
            row["signature"] = re.sub(r"^qaeval:[^|]+", "qaeval", row["signature"])
    return found


def expected(column, cell):
    if column == "notes":
        for old, new in REWORDED.items():
            cell = re.sub(old, new, cell)
    return cell


def is_same(cell, wanted):
    try:
        return cell == wanted or float(cell) == pytest.approx(float(wanted), rel=1e-9, abs=1e-12)
    except ValueError:
        return False


def assert_same_tables(now, then, release):
    assert then
    for export, text in then.items():
        assert now[export].partition("\n")[0] == text.partition("\n")[0], export
        new, old = rows(export, now[export], release), rows(export, text, release)
        assert len(new) == len(old), export
        for number, (row, before) in enumerate(zip(new, old, strict=True), 1):
            for column, cell in before.items():
                if column in CORRECTED.get(release.name, ()):
                    assert bool(row[column]) == bool(cell), f"{export}, row {number}, {column}"
                    continue
                wanted = expected(column, cell)
                assert is_same(row[column], wanted), f"{export}, row {number}, {column}: {row[column]!r} was {wanted!r}"


def assert_opens_as_it_did(site, release):
    tables = recorded(release / "tables.zip")
    found = opened(site, tables, about(release)["task"], totals=about(release)["totals"])
    assert_same_tables(found["tables"], tables, release)
    assert found["totals"] == about(release)["totals"]
    assert found["doors"] == about(release)["doors"]


@pytest.mark.system
def test_its_database_migrates_to_the_same_tables_and_its_token_login_and_links_work(release, tmp_path):
    site = Installation(tmp_path)
    site.home.mkdir()
    (site.home / "secret-key").write_text(opening.SECRET_KEY)
    (site.home / "qaeval.sqlite3").write_bytes(lzma.decompress((release / "database.sqlite3.xz").read_bytes()))
    assert_opens_as_it_did(site, release)


@pytest.mark.system
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_its_backup_restores_to_the_same_tables_and_its_token_login_and_links_work(release, tmp_path, database):
    if database == "postgres" and not os.environ.get("QAEVAL_TEST_POSTGRES_URL"):
        pytest.skip("needs PostgreSQL, which .ci/run starts")
    site = Installation(tmp_path, DATABASE_URL=new_database("template1") if database == "postgres" else "")
    site.run("restore", release / "backup.zip")
    assert_opens_as_it_did(site, release)


@pytest.mark.django_db
def test_its_archives_import_to_the_same_tables_and_match_their_signatures(release, capsys):
    for archive in sorted(release.glob("archive-*.zip")):
        call_command("unarchive", str(archive))
    assert "signature" not in capsys.readouterr().err
    tables = recorded(release / "unarchived-tables.zip")
    assert_same_tables(opening.tables(tables), tables, release)


def test_its_checkpoint_writes_the_same_summaries(release, tmp_path):
    articles = tmp_path / "articles.csv"
    articles.write_text(recorded(release / "tables.zip")["pilot documents"], encoding="utf-8", newline="")
    model = ("--system", about(release)["system"], "--checkpoint", release / "checkpoint.safetensors")
    then = (release / "checkpoint-summaries.jsonl").read_text(encoding="utf-8")
    now = opening.command("summarize", articles, *model)
    assert list(map(json.loads, now.splitlines())) == list(map(json.loads, then.splitlines()))
