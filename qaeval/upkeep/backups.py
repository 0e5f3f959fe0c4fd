"""The backup file: a zip of manifest.json, tables/NAME.jsonl, models/ and the secret key."""

import json
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from qaeval import __version__, home
from qaeval.errors import FileError, QaevalError
from qaeval.upkeep import tables

FORMAT = 1
_MANIFEST, _KEY = "manifest.json", "secret-key"
_PASSING = {"django_session", "qaeval_tally", "axes_accessattempt"}
_SECRET = {"authtoken_token"}
# What zipfile, its codecs and json raise, depending on which bytes are wrong.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError, TypeError, ValueError)


@dataclass(frozen=True)
class Manifest:
    version: str
    made_at: datetime
    migrations: list[tables.Migration]
    key_fingerprint: str
    has_key: bool
    columns: dict[str, list[str]]
    rows: dict[str, int]
    models: list[str]


@dataclass(frozen=True)
class Backup:
    archive: ZipFile
    manifest: Manifest
    secret_key: str

    def rows(self, table: str) -> Iterator[list[Any]]:
        with self.archive.open(_member(table)) as lines:
            yield from map(json.loads, lines)


def key_fingerprint(key: str) -> str:
    return salted_hmac("qaeval.backup", "", secret=key, algorithm="sha256").hexdigest()


def write(path: Path, *, with_secrets: bool = True) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if not path.parent.is_dir():
        raise FileError(str(path), f"there is no folder {path.parent}.")
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", suffix=".part") as unfinished:
        with ZipFile(unfinished, "w", ZIP_DEFLATED, compresslevel=3, strict_timestamps=False) as archive:
            manifest = _fill(archive, with_secrets)
        unfinished.flush()
        os.fsync(unfinished.fileno())
        Path(unfinished.name).replace(path)
        Path(unfinished.name).touch()  # Closing removes it.
    return manifest


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return "qaeval_backup" in json.loads(archive.read(_MANIFEST))
    except _DAMAGE:
        return False


@contextmanager
def read(path: Path) -> Iterator[Backup]:
    """Every member's checksum is verified first."""
    if not path.is_file():
        raise FileError(str(path), "there is no such file.")
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            about = json.loads(archive.read(_MANIFEST))
            if about.pop("qaeval_backup") > FORMAT:
                raise FileError(str(path), "a newer qaeval made this backup. Upgrade first.")
            about["made_at"] = datetime.fromisoformat(about["made_at"])
            manifest = Manifest(**about | {"migrations": [tuple(key) for key in about["migrations"]]})
            members = {*map(_member, manifest.rows), *(f"models/{Path(name).name}" for name in manifest.models)}
            if archive.testzip() or not members.issubset(archive.namelist()):
                raise BadZipFile
            key = archive.read(_KEY).decode() if manifest.has_key else ""
        except _DAMAGE as error:
            raise FileError(str(path), "this is not a backup that `qaeval backup` made, or it is damaged.") from error
        yield Backup(archive, manifest, key)


def _fill(archive: ZipFile, with_secrets: bool) -> Manifest:
    columns, rows = {}, {}
    encode = json.JSONEncoder(default=tables.as_text, separators=(",", ":")).encode
    with tables.snapshot():
        made_at, migrations = timezone.now(), sorted(tables.applied_migrations())
        if not migrations:
            raise QaevalError("There is nothing to back up. Are QAEVAL_HOME and DATABASE_URL the server's?")
        for name, table in tables.as_of(migrations).items():
            columns[name], rows[name] = tables.columns(table), 0
            wanted = name not in _PASSING and (with_secrets or name not in _SECRET)
            with archive.open(_member(name), "w", force_zip64=True) as member:
                for row in tables.rows(table) if wanted else ():
                    member.write(f"{encode(row)}\n".encode())
                    rows[name] += 1
    models = sorted(home.directory("models").glob("*.safetensors"))
    for model in models:
        archive.write(model, f"models/{model.name}")
    # A key that comes from the environment is kept wherever its owner keeps secrets.
    if has_key := with_secrets and not os.environ.get("QAEVAL_SECRET_KEY"):
        archive.writestr(_KEY, settings.SECRET_KEY)
    fingerprint, names = key_fingerprint(settings.SECRET_KEY), [model.name for model in models]
    manifest = Manifest(__version__, made_at, migrations, fingerprint, has_key, columns, rows, names)
    archive.writestr(_MANIFEST, encode({"qaeval_backup": FORMAT, **asdict(manifest)}))
    return manifest


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"
