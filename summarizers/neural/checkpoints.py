"""A trained model as one safetensors file, with its settings and vocabulary in the file's metadata."""

import hashlib
import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from summarizers.neural.allocator import keep_freed_memory
from summarizers.types import SummarizerError

_FORMAT = 1
_loading = threading.Lock()

Model = TypeVar("Model")


@dataclass(frozen=True)
class Checkpoint:
    weights: dict[str, Tensor]
    about: dict[str, Any]
    sha256: str


def write(path: Path, kind: str, model: nn.Module, about: dict[str, Any]) -> None:
    """Weights are stored at half precision, which halves the file."""
    weights = {name: weight.detach().cpu().half().contiguous() for name, weight in model.state_dict().items()}
    unfinished = path.with_name(path.name + ".part")
    unfinished.write_bytes(save(weights, {"qaeval": json.dumps({"format": _FORMAT, "kind": kind, **about})}))
    unfinished.replace(path)


def load(path: Path, kind: str, restore: Callable[[Checkpoint], Model]) -> Model:
    """The model in a file. A process restores it once for all its threads, unless the file changes."""
    keep_freed_memory()
    with _loading:
        return cast(Model, _load(path, path.stat().st_mtime_ns if path.exists() else 0, kind, restore))


@lru_cache(maxsize=12)
def _load(path: Path, _changed: int, kind: str, restore: Callable[[Checkpoint], object]) -> object:
    checkpoint = read(path)
    if checkpoint.about["kind"] != kind:
        raise SummarizerError(f"{path} is a checkpoint of {checkpoint.about['kind']}, not of {kind}.")
    return restore(checkpoint)


def read(path: Path) -> Checkpoint:
    try:
        with path.open("rb") as content:
            sha256 = hashlib.file_digest(content, "sha256").hexdigest()
        with safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["qaeval"])
            weights = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118 - not a dict
        version = int(about["format"])
    except OSError as error:
        raise SummarizerError(f"{path}: {error.strerror or error}.") from error
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise SummarizerError(f"{path} is not a checkpoint that `qaeval train` wrote, or it is damaged.") from error
    if version > _FORMAT:
        raise SummarizerError(f"{path} was written by a newer qaeval. Upgrade to use it.")
    return Checkpoint(weights, about, sha256)
