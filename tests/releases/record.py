"""Writes tests/releases/VERSION with the qaeval that is imported. Run it once for a release, from a clean checkout:

    python -m tests.releases.record

Never write a folder again with later code: that later code reads what the release wrote is the point of it.
"""

import json
import lzma
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import chdir, closing
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import django

from qaeval import __version__
from tests.releases import opening

ROOT = Path(__file__).absolute().parents[2]
STUDIES = ("pilot", "imported", "simulated", "prolific", "mturk", "draft")
ARCHIVED = ("pilot", "imported", "prolific")
VIEWS = ("workers --real-ids", "scores --without-exclusions", "correlations --with-references")
SYSTEM = "exconsumm-compressive"


def main():
    folder = ROOT / "tests" / "releases" / __version__
    if folder.exists():
        sys.exit(f"{folder} exists, and a release is recorded only once.")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        _start(Path(scratch, "home"))
        (made := Path("made")).mkdir()
        _record(made)
        shutil.copytree(made, folder, copy_function=shutil.copyfile)


def _start(home):
    for name in list(os.environ):
        if name.startswith(("QAEVAL_", "AWS_", "PROLIFIC_", "CELERY_")) or name == "DATABASE_URL":
            del os.environ[name]
    os.environ.update(QAEVAL_HOME=str(home), QAEVAL_GRADER="rules", DJANGO_SETTINGS_MODULE="qaeval.settings")
    os.environ.update(AWS_ACCESS_KEY_ID="dummy", AWS_SECRET_ACCESS_KEY="dummy", AWS_EC2_METADATA_DISABLED="true")
    home.mkdir()
    (home / "secret-key").write_text(opening.SECRET_KEY)
    from django.conf import settings
    from django.test.utils import setup_test_environment

    settings.CELERY_TASK_ALWAYS_EAGER = settings.CELERY_TASK_EAGER_PROPAGATES = True
    django.setup()
    setup_test_environment()
    import qaeval.tasks  # noqa: F401 - eager mode finds a task only once it is registered

    opening.command("migrate")


def _record(folder):
    from qaeval.management.commands.export import exports
    from tests.releases import interface, studies

    interface.write(folder / "interface.txt")
    task = studies.make()
    made_at = datetime.now(UTC).isoformat()

    with closing(sqlite3.connect("home/qaeval.sqlite3")) as database:
        database.execute("VACUUM INTO 'copy.sqlite3'")
    (folder / "database.sqlite3.xz").write_bytes(lzma.compress(Path("copy.sqlite3").read_bytes()))
    opening.command("backup", folder / "backup.zip")
    for study in ARCHIVED:
        opening.command("archive", study, folder / f"archive-{study}.zip")

    wanted = [f"{study} {table}" for study in STUDIES for table in exports.TABLES] + [f"pilot {v}" for v in VIEWS]
    _write_tables(folder / "tables.zip", tables := opening.tables(wanted))
    _write_tables(folder / "unarchived-tables.zip", _unarchived(folder, wanted))
    totals = {study: opening.totals(study) for study in ("prolific", "mturk")}
    about = {"made_at": made_at, "system": SYSTEM, "task": task, "totals": totals, "doors": opening.doors(task)}
    (folder / "about.json").write_text(json.dumps(about, indent=1) + "\n")

    Path("articles.csv").write_text(tables["pilot documents"], encoding="utf-8", newline="")
    checkpoint = folder / "checkpoint.safetensors"
    # From one copy it learns too little, and takes the first sentences whatever its weights are.
    copies = ["articles.csv"] * 40
    opening.command("train", SYSTEM, *copies, "--hidden=8", "--epochs=8", "--jobs=1", "--output", checkpoint)
    summaries = opening.command("summarize", "articles.csv", "--system", SYSTEM, "--checkpoint", checkpoint)
    (folder / "checkpoint-summaries.jsonl").write_text(summaries, encoding="utf-8")


def _unarchived(folder, wanted):
    """An archive leaves out the ledger and the workers' ids, so it has tables of its own, from a new installation."""
    commands = [["unarchive", str(folder / f"archive-{study}.zip")] for study in ARCHIVED]
    asked = {"commands": commands, "exports": [each for each in wanted if each.startswith(ARCHIVED)], "task": None}
    Path("request.json").write_text(json.dumps(asked))
    environment = {**os.environ, "QAEVAL_HOME": "other-home", "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-m", "qaeval", *opening.REPORT], env=environment, check=True)
    return json.loads(Path("reply.json").read_text())["tables"]


def _write_tables(path, tables):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for export, text in tables.items():
            archive.writestr(f"{export}.csv", text)


if __name__ == "__main__":
    main()
