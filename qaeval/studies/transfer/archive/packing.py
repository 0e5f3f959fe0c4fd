"""Writing an archive."""

import io
import json
import tempfile
import zipfile
from collections.abc import Iterable
from datetime import datetime
from typing import IO, Any

from qaeval import __version__
from qaeval.models import Study
from qaeval.studies.core.access import locked
from qaeval.studies.publishing import exports, methods
from qaeval.studies.results.findings import Findings
from qaeval.studies.transfer.archive import layout


def packed(study: Study) -> IO[bytes]:
    """A temporary file, for the caller to close. The study is locked meanwhile, so the parts fit each other."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with locked(study), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        manifest = {
            "format": layout.FORMAT,
            "version": layout.VERSION,
            "qaeval": __version__,
            "signature": Findings(study).signature,
            "slug": study.slug,
            "recruitment": "" if study.is_draft else methods.recruitment(study),
            "study": {name: getattr(study, name) for name in layout.SETTINGS},
        }
        _write(archive, layout.MANIFEST, [_json(manifest, indent=2)])
        _write(archive, "scores.csv", exports.as_csv(study, "scores"))
        for part in (*layout.MATERIAL, layout.WORKERS, *layout.WORK):
            names = [*part.fields.split(), *part.links]
            rows = part.rows(study)
            if part is layout.WORKERS:  # A simulated worker's name hides nobody, and exports show it.
                rows, names = rows.distinct(), [*names, *["name"] * study.simulated]
            _write(archive, part.file, map(_json, rows.values("id", *names).iterator()))
    file.seek(0)
    return file


def _json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, default=datetime.isoformat, indent=indent) + "\n"


def _write(archive: zipfile.ZipFile, name: str, lines: Iterable[str]) -> None:
    with io.TextIOWrapper(archive.open(name, "w", force_zip64=True), "utf-8", newline="") as member:
        member.writelines(lines)
