"""Checks or writes requirements.txt and requirements-dev.txt. `make check-pins` and `make pins` run this.

The pins are resolved for the oldest Python that qaeval supports, whichever one runs this. Only metadata is fetched.
A pin with a marker, such as `; python_version < "3.15"`, is set by hand and stays as it is.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

OLDEST = "3.11.0"
RUNTIME, DEVELOPMENT = Path("requirements.txt"), Path("requirements-dev.txt")
# torch brings these on Linux only, and its CPU builds don't need them.
UNPINNED = re.compile(r"nvidia-|cuda-|triton$")


def resolve(*arguments: str | Path, preferring: dict[str, str] | None = None) -> dict[str, str]:
    """Each package that pyproject.toml and the arguments need, with its pin."""
    with tempfile.TemporaryDirectory() as scratch:
        (output := Path(scratch, "pins.txt")).write_text("\n".join((preferring or {}).values()))
        command = [Path(sys.executable).with_name("uv"), "pip", "compile", "--quiet", "pyproject.toml", *arguments]
        options = ["--python-version", OLDEST, "--python-platform", "x86_64-manylinux_2_36", "--no-annotate"]
        if subprocess.run([*command, *options, "--output-file", output]).returncode:
            sys.exit(f"The requirements don't resolve for Python {OLDEST}.")
        return {name: pin for name, pin in pins(output).items() if not UNPINNED.match(name)}


def pins(path: Path) -> dict[str, str]:
    return {line.partition("==")[0]: line for line in path.read_text().splitlines() if re.match(r"[\w.-]+==", line)}


def check() -> None:
    missing = [f"{RUNTIME}: {pin}" for name, pin in resolve(RUNTIME).items() if name not in pins(RUNTIME)]
    both = pins(RUNTIME) | pins(DEVELOPMENT)
    missing += [
        f"{DEVELOPMENT}: {pin}" for name, pin in resolve(DEVELOPMENT, "--group=dev").items() if name not in both
    ]
    if missing:
        sys.exit("\n".join([f"Python {OLDEST} needs these, which are not pinned. Run `make pins`.", *missing]))
    print(f"The pins resolve for Python {OLDEST}, and are complete.")


def write(options: list[str]) -> None:
    """A pin moves only if it must, or if `options` for uv say so, as --upgrade does."""
    old = {path: path.read_text().splitlines() for path in (RUNTIME, DEVELOPMENT)}
    by_hand = {path: [line for line in lines if re.match(r"[\w.-]+==.*;", line)] for path, lines in old.items()}
    with tempfile.NamedTemporaryFile("w") as fixed:
        print(*by_hand[RUNTIME], *by_hand[DEVELOPMENT], sep="\n", file=fixed, flush=True)
        present = {name: pin.partition(";")[0] for name, pin in (pins(RUNTIME) | pins(DEVELOPMENT)).items()}
        everything = resolve("--group=dev", "--constraints", fixed.name, *options, preferring=present)
        runtime = resolve("--constraints", fixed.name, preferring=everything)
    for path, names in ((RUNTIME, set(runtime)), (DEVELOPMENT, everything.keys() - runtime)):
        names -= {line.partition("==")[0] for line in by_hand[path]}
        lines = sorted([*by_hand[path], *map(everything.__getitem__, names)], key=lambda pin: pin.partition("==")[0])
        path.write_text("\n".join([*(line for line in old[path] if line.startswith(("#", "-r"))), *lines, ""]))


if __name__ == "__main__":
    if sys.argv[1:2] == ["write"]:
        write(sys.argv[2:])
    else:
        check()
