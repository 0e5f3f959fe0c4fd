"""The folder that holds a training run's progress."""

import hashlib
import pickle
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from summarizers.types import SummarizerError


@contextmanager
def work_folder(output: Path, *inputs: object) -> Iterator[Path]:
    """A folder beside `output` that only a run with the same inputs may resume from. It goes when the run ends well."""
    digest = hashlib.sha256()
    pickler = pickle.Pickler(_Writer(digest), protocol=5)
    pickler.fast = True  # Without its memo, equal inputs give equal bytes.
    pickler.dump(inputs)
    folder = output.with_name(output.name + ".work")
    stamp = folder / "inputs.sha256"
    if folder.exists() and any(folder.iterdir()) and not (stamp.exists() and stamp.read_text() == digest.hexdigest()):
        raise SummarizerError(f"{folder} holds a run with other data or settings. Remove it, or choose another output.")
    folder.mkdir(parents=True, exist_ok=True)
    stamp.write_text(digest.hexdigest())
    yield folder
    shutil.rmtree(folder)


class _Writer:
    def __init__(self, digest: "hashlib._Hash") -> None:
        self.write = digest.update
