"""Building, saving and loading the trained summarizers."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from summarizers.learned.encoder import Encoder, Sizes
from summarizers.learned.exconsumm import Decoding, ExConSumm
from summarizers.learned.reading import Model
from summarizers.learned.refresh import Refresh
from summarizers.neural import checkpoints
from summarizers.neural.vocabulary import Vocabulary

SHIPPED = Path(__file__).with_name("weights")


@dataclass(frozen=True)
class Trained:
    model: Model
    sha256: str
    sources: list[str]
    """Those of its training documents. "" stands for documents that name none."""


def build(system: str, encoder: Encoder) -> Model:
    return Refresh(encoder) if system == "refresh" else ExConSumm(encoder, compresses=system != "exconsumm-extractive")


def save(path: Path, system: str, model: Model, sources: list[str], training: dict[str, Any]) -> None:
    about = {"sizes": asdict(model.encoder.sizes), "sources": sources, "training": training}
    about["decoding"] = asdict(model.decoding) if isinstance(model, ExConSumm) else {}
    checkpoints.write(path, system, model, about | {"words": model.encoder.vocabulary.words})


def shipped(system: str) -> Path | None:
    return next((path for path in SHIPPED.glob("*.safetensors") if path.stem == system), None)


def load(system: str, path: Path | str = "") -> Trained:
    """The model in this file, or the one that qaeval ships."""
    return checkpoints.load(Path(path or SHIPPED / f"{system}.safetensors"), system, restore)


def restore(checkpoint: checkpoints.Checkpoint) -> Trained:
    about = checkpoint.about
    model = build(about["kind"], Encoder(Vocabulary(about["words"]), Sizes(**about["sizes"])))
    model.load_state_dict(checkpoint.weights)
    if isinstance(model, ExConSumm):
        model.decoding = Decoding(**about["decoding"])
    return Trained(model.eval(), checkpoint.sha256, about["sources"])
