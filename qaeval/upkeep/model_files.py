"""Whether the models' files are in place, found out without torch and without the network."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

import summarizers
from qaeval import home
from qaeval.grading import pretrained
from qaeval.phrases import count, listing
from qaeval.upkeep.findings import Finding
from summarizers.hub import REVISIONS
from summarizers.registry import TRAINED

_PACKAGE = Path(summarizers.__file__).parent
_GRADER_WEIGHTS = "model.safetensors"


def weights() -> Finding:
    shipped = [_PACKAGE / "learned" / "weights" / f"{system.name}.safetensors" for system in TRAINED]
    shipped.append(_PACKAGE / "tagger" / "tagger.safetensors")
    own = sorted(home.directory("models").glob("*.safetensors"))
    if broken := [str(path) for path in shipped + own if not _is_whole(path)]:
        return Finding("problem", "weights", f"Missing or damaged: {listing(broken)}. Install or train them again.")
    return Finding("ok", "weights", f"{count(len(shipped), 'model')} shipped, {len(own)} of your own.")


def grader() -> Finding:
    if pretrained.turned_off():
        return Finding("ok", "grader", f"Rules only, as {pretrained.VARIABLE} says.")
    root, entailment = pretrained.choice()
    needs = ([pretrained.SIMILARITY], entailment)
    missing = listing(names[0] for names in needs if not any(_is_whole(_grader_file(name, root)) for name in names))
    if not missing:
        return Finding("ok", "grader", f"Its models are in {root or 'the Hugging Face cache'}.")
    if root:
        return Finding("problem", "grader", f"{pretrained.VARIABLE} names a folder without {missing}.")
    return Finding("warning", "grader", f"Not cached: {missing}. First use fetches them, or else grades by rules.")


def _grader_file(name: str, root: str) -> Path | None:
    if root:
        return Path(root).expanduser() / Path(name).name / _GRADER_WEIGHTS
    from huggingface_hub import try_to_load_from_cache  # Slow to import.

    cached = try_to_load_from_cache(name, _GRADER_WEIGHTS, revision=REVISIONS[name])
    return Path(cached) if isinstance(cached, str) else None


def _is_whole(path: Path | None) -> bool:
    """Opening a file checks its header against its length."""
    try:
        with safe_open(path or "", "np"):
            return True
    except (OSError, SafetensorError):
        return False
