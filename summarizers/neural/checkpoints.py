"""A trained model as one safetensors file, with its settings and vocabulary in the file's metadata."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from summarizers.types import SummarizerError

_FORMAT = 1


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


def read(path: Path, kind: str) -> Checkpoint:
    try:
        with path.open("rb") as content:
            sha256 = hashlib.file_digest(content, "sha256").hexdigest()
        with safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["qaeval"])
            weights = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118 - not a dict
        version, found = int(about["format"]), about["kind"]
    except OSError as error:
        raise SummarizerError(f"{path}: {error.strerror or error}.") from error
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise SummarizerError(f"{path} is not a checkpoint that `qaeval train` wrote, or it is damaged.") from error
    if version > _FORMAT:
        raise SummarizerError(f"{path} was written by a newer qaeval. Upgrade to use it.")
    if found != kind:
        raise SummarizerError(f"{path} is a checkpoint of {found}, not of {kind}.")
    return Checkpoint(weights, about, sha256)
