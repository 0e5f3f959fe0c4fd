"""The 20 CNN/DailyMail test articles of the published QA study. The project holds their ids, not their text."""

import csv
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from qaeval.datasets import bundled
from qaeval.errors import FileError, QaevalError
from qaeval.formats.files.reading import story_files
from qaeval.formats.kinds.records import DocumentRecord, document_record, document_rows
from qaeval.formats.rows import Row
from qaeval.phrases import listing
from qaeval.studies.material.outcome import Outcome

HUB_DATASET = "abisee/cnn_dailymail"
HUB_REVISION = "96df5e686bee6baa90b8bee7c28b81fa3fa6223d"
HUB_FILE = "3.0.0/test-00000-of-00001.parquet"
NOTES = "The questions are model-written, not the paper's, so scores are not comparable with the published ones."


def stories() -> dict[str, str]:
    """Each story's id, and whether it is from cnn or dailymail."""
    with (bundled.DATA / "cnndm20" / "stories.csv").open(newline="") as file:
        return {row["id"]: row["source"] for row in csv.DictReader(file)}


def build(slug: str, source: Path | None = None, actor: str = "") -> list[Outcome]:
    records = read(source or download())
    origin = "" if source else f"The articles are from {HUB_DATASET} on Hugging Face, revision {HUB_REVISION}."
    return bundled.build(slug, "cnndm20", records, actor, origin=origin, name="20 CNN/DailyMail articles", notes=NOTES)


def download() -> Path:
    from huggingface_hub import hf_hub_download, utils  # Slow to import, and only this function needs it.

    utils.logging.set_verbosity_error()  # Without a network it would log each of its retries, twice.
    print(f"Fetching {HUB_DATASET} from Hugging Face, unless it is cached.", file=sys.stderr)
    try:
        return Path(hf_hub_download(HUB_DATASET, HUB_FILE, repo_type="dataset", revision=HUB_REVISION))
    except Exception as error:  # The hub's client lets several libraries' errors through, and the remedy is the same.
        raise QaevalError(
            f"The articles could not be fetched from Hugging Face ({type(error).__name__}). Download\n"
            f"  https://huggingface.co/datasets/{HUB_DATASET}/resolve/{HUB_REVISION}/{HUB_FILE}\n"
            "on a machine that can, then pass the file: `qaeval cnndm20 STUDY --source FILE`, "
            "or `qaeval demo --cnndm20 FILE`."
        ) from error


def read(source: Path) -> list[DocumentRecord]:
    """The 20 articles out of a file or folder that may hold the whole corpus."""
    wanted = stories()
    found = {key: row for row in _rows(source, wanted) if (key := row.text("id")) in wanted}
    if missing := [key for key in wanted if key not in found]:
        cause = f"{len(missing)} of the study's 20 articles are missing ({listing(missing, most=3)})."
        raise FileError(str(source), f"{cause} They are all in the test split of CNN/DailyMail.")
    return [_record(found[key], name) for key, name in wanted.items()]


def _rows(source: Path, wanted: dict[str, str]) -> Iterator[Row]:
    for path in [path for path in story_files(source) if path.stem in wanted] if source.is_dir() else [source]:
        yield from document_rows(path)


def _record(row: Row, source: str) -> DocumentRecord:
    """Undo the hub copy's typography, so that the study reads alike whichever copy it is built from."""
    highlights = row.items("highlights", str.splitlines)
    record = document_record(Row(row.place, {**row.values, "highlights": highlights, "source": source}))
    document = record.document
    tidy = replace(document, sentences=_tidy(document.sentences), highlights=_tidy(document.highlights))
    return replace(record, document=tidy)


def _tidy(sentences: tuple[str, ...]) -> tuple[str, ...]:
    """The hub adds " ." to each line that had no full stop, and CNN runs its name into the first word."""
    return tuple(re.sub(r"\(CNN\)(?=\S)", "(CNN) ", sentence.removesuffix(" .")) for sentence in sentences)
