"""Nothing that a release offered may go. Adding is free."""

import inspect
from importlib import import_module
from pathlib import Path

import pytest

from tests.releases import interface

pytestmark = [
    pytest.mark.parametrize(
        "recorded", sorted(Path(__file__).parent.glob("*/interface.txt")), ids=lambda p: p.parent.name
    ),
    pytest.mark.filterwarnings("ignore::DeprecationWarning"),
]


def assert_none(problems):
    if problems := list(problems):
        pytest.fail("\n".join(["The release had these, and they are gone or changed:", *problems]), pytrace=False)


def gone(before, now):
    assert before
    for name, parts in before.items():
        if name not in now:
            yield name
        else:
            missing = set(interface.spelled_out(parts)) - set(interface.spelled_out(now[name]))
            yield from (f"{name}: {part}" for part in sorted(missing))


def test_every_command_keeps_its_arguments_flags_and_choices(recorded):
    assert_none(gone(interface.read(recorded, "command"), interface.commands()))


def test_positional_arguments_keep_their_places(recorded):
    def positional(parts):
        return [part.partition("=")[0] for part in parts if not part.startswith("-")]

    now = interface.commands()
    before = {name: positional(parts) for name, parts in interface.read(recorded, "command").items() if name in now}
    assert_none(f"{name}: {' '.join(old)}" for name, old in before.items() if positional(now[name])[: len(old)] != old)


def test_every_route_keeps_its_methods(recorded):
    # A plain function shows no methods, so there is only its address to compare.
    now = interface.routes()
    before = {
        name: [] if ["any"] in (methods, now.get(name)) else methods
        for name, methods in interface.read(recorded, "route").items()
    }
    assert_none(gone(before, now))


def test_the_api_keeps_its_parameters_and_fields(recorded):
    assert_none(gone(interface.read(recorded, "api"), interface.api()))


def imported(name):
    try:
        return import_module(name)
    except ImportError:
        return None


def test_every_module_and_name_still_imports(recorded):
    before, now = interface.read(recorded, "module"), {}
    for line, names in before.items():
        path = line.removeprefix("module ")
        if module := imported(path):
            now[line] = [name for name in names if hasattr(module, name) or imported(f"{path}.{name}")]
    assert_none(gone(before, now))


def takes(function, recorded):
    """Whether a call that gave every parameter, by place or by name, would still mean the same."""
    stars = [place for place, name in enumerate(recorded) if name.startswith("*")]
    by_place = recorded[: min(stars, default=len(recorded))]
    now = interface.parameters(function)
    by_name = [name for name in recorded[len(by_place) :] if not name.startswith("*")]
    try:
        inspect.signature(function).bind(*by_place, **dict.fromkeys(by_name))
    except TypeError:
        return False
    return now[: len(by_place)] == by_place and set(recorded) - {"*"} <= set(now)


def test_every_function_keeps_its_parameters_in_order(recorded):
    changed = []
    for line, before in interface.read(recorded, "function").items():
        module, _, name = line.removeprefix("function ").rpartition(".")
        # One that is missing altogether fails the test above.
        if (function := getattr(imported(module), name, None)) and not takes(function, before):
            changed.append(f"{line}({', '.join(before)}) is now ({', '.join(interface.parameters(function))})")
    assert_none(changed)
