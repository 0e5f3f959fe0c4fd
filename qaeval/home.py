"""QAEVAL_HOME: the one folder that holds all state."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, ReadWriteLock, Timeout


def directory(*parts: str) -> Path:
    """QAEVAL_HOME or a folder in it, made if it is missing. Only its owner may read it: it holds workers' data."""
    home = Path(os.environ.get("QAEVAL_HOME") or "~/.qaeval").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = home.joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def lock(name: str, *, shared: bool = False) -> Iterator[None]:
    """A lock between processes, which the system releases however its holder ends.

    Any number can hold a name as `shared`, to show that they are running. A name is used in only one of the two ways.
    """
    if shared:
        with _holders(name) as holders, holders.read_lock():
            yield
    else:
        with FileLock(directory("locks") / f"{name}.lock"):
            yield


def is_locked(name: str) -> bool:
    try:
        with FileLock(directory("locks") / f"{name}.lock", blocking=False), _holders(name) as holders:
            holders.acquire_write(blocking=False)
    except Timeout:
        return True
    return False


def _holders(name: str) -> closing[ReadWriteLock]:
    return closing(ReadWriteLock(directory("locks") / name, is_singleton=False))


def secret_key() -> str:
    path = directory() / "secret-key"
    with lock("secret-key"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()


def replace_secret_key(key: str) -> None:
    unfinished = directory() / "secret-key.part"
    with lock("secret-key"):
        unfinished.touch(mode=0o600)
        with unfinished.open("w") as file:
            file.write(key)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(directory() / "secret-key")


def remember_address(url: str) -> None:
    (directory() / "address").write_text(url)


def has_served() -> bool:
    return (directory() / "address").exists()


def last_address() -> str:
    """Where `qaeval serve` listens, or last listened."""
    return (directory() / "address").read_text() if has_served() else "http://127.0.0.1:8000"
