"""Filling Hugging Face's cache as a download would."""

from pathlib import Path

from huggingface_hub import constants


def cached_model(name, commit):
    """The empty folder for this commit's files. The name alone now means this commit."""
    repository = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    (repository / "refs").mkdir(parents=True, exist_ok=True)
    (repository / "refs" / "main").write_text(commit)
    (folder := repository / "snapshots" / commit).mkdir(parents=True)
    return folder
