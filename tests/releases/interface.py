"""What people and their programs can rely on: commands, routes, the API's fields and importable names.

A line of a release's interface.txt is `KIND NAME: PART PART...`.

    command   positional arguments in order, then flags. `{a,b}` are the choices
    route     HTTP methods, or `any` for a view that is a plain function
    api       `?parameter`, `>field` of the request and `<field` of the reply. `a.{b,c}` is a.b and a.c
    module    public names that it defines or re-exports
    function  parameters in order. Those after `*` are given by name
"""

import argparse
import ast
import inspect
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from django.core.management import get_commands, load_command_class
from django.urls import get_resolver
from drf_spectacular.generators import SchemaGenerator

PACKAGES = ("qaeval", "summarizers", "oracles")


def write(path):
    found = {**commands(), **routes(), **api(), **_python()}
    path.write_text("".join(" ".join([f"{name}:", *found[name]]) + "\n" for name in sorted(found)))


def read(path, kind):
    lines = (f"{line} ".partition(": ") for line in path.read_text().splitlines() if line.startswith(f"{kind} "))
    return {name: parts.split() for name, _, parts in lines}


def spelled_out(parts):
    """`a{b,c}` as a, ab and ac, so that one choice or field can be missed by itself."""
    for part in parts:
        stem, _, endings = part.removesuffix("}").partition("{")
        yield stem.rstrip(".=")
        yield from (stem + ending for ending in endings.split(",") if ending)


def commands():
    found = {}
    for name, app in get_commands().items():
        if app == "qaeval":
            found |= _arguments(f"command {name}", load_command_class(app, name).create_parser("qaeval", name))
    return found


def _arguments(name, parser):
    found, positional, flags = {}, [], []
    for action in parser._actions:  # argparse has no public way to list them.
        choices = "={" + ",".join(sorted(map(str, action.choices))) + "}" if action.choices else ""
        if not action.option_strings:
            positional.append(action.dest + choices)
        elif action.help != argparse.SUPPRESS and action.dest != "help":
            flags += [flag + choices for flag in action.option_strings]
        if action.nargs == argparse.PARSER:
            for word, inner in action.choices.items():
                found |= _arguments(f"{name} {word}", inner)
    return {name: positional + sorted(flags), **found}


def routes(patterns=None, prefix="/"):
    found = {}
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            found = routes(pattern.url_patterns, path) | found  # The first to match is the one that answers.
        elif view := getattr(pattern.callback, "view_class", None):
            methods = (method for method in ("delete", "get", "patch", "post", "put") if hasattr(view, method))
            found.setdefault(f"route {path}", [method.upper() for method in methods])
        else:
            found.setdefault(f"route {path}", ["any"])
    return found


def api():
    schema, found = SchemaGenerator().get_schema(public=True), {}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            replies = [reply for status, reply in operation["responses"].items() if status != "default"]
            found[f"api {path} {method.upper()}"] = [
                *sorted(f"?{each['name']}" for each in operation.get("parameters", ()) if each["in"] != "path"),
                *_body(">", [operation.get("requestBody", {})], schema),
                *_body("<", replies, schema),
            ]
            if failure := operation["responses"].get("default"):
                found["api failure"] = _body("<", [failure], schema)
    return found


def _body(sign, bodies, schema):
    children = defaultdict(set)
    for content in (content for body in bodies for content in body.get("content", {}).values()):
        for *parents, name in _fields(content.get("schema", {}), schema["components"]["schemas"]):
            children["".join(f"{parent}." for parent in parents)].add(name)
    return [sign + parent + "{" + ",".join(sorted(children[parent])) + "}" for parent in sorted(children)]


def _fields(node, components):
    """The path to each field, however deep."""
    if "$ref" in node:
        node = components[node["$ref"].rpartition("/")[2]]
    inner = [node.get("items"), node.get("additionalProperties")]
    for part in (*inner, *node.get("allOf", ()), *node.get("oneOf", ()), *node.get("anyOf", ())):
        if isinstance(part, dict):
            yield from _fields(part, components)
    for name, field in node.get("properties", {}).items():
        yield (name,)
        yield from ((name, *path) for path in _fields(field, components))


def _python():
    found = {}
    for root in (Path(import_module(package).__file__).parent for package in PACKAGES):
        for file in root.rglob("*.py"):
            name = ".".join(file.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__")
            if "migrations" in name or name.endswith("__main__"):
                continue
            module, tree = import_module(name), ast.parse(file.read_text())
            names = {*_defined(tree.body), *getattr(module, "__all__", ())}
            public = sorted(each for each in names if not each.startswith("_") or each == "__version__")
            found[f"module {name}"] = [each for each in public if hasattr(module, each)]
            for node in tree.body:
                if isinstance(node, ast.FunctionDef) and node.name in public:
                    found[f"function {name}.{node.name}"] = parameters(getattr(module, node.name))
    return found


def _defined(statements):
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            stored = (each for each in ast.walk(node) if isinstance(getattr(each, "ctx", None), ast.Store))
            yield from (each.id for each in stored if isinstance(each, ast.Name))
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            yield from _defined(ast.parse(inspect.getsource(import_module(node.module))).body)
        elif isinstance(node, ast.ImportFrom):
            yield from (each.name for each in node.names if each.asname == each.name)
        elif isinstance(node, ast.If | ast.Try):
            yield from _defined([*node.body, *node.orelse])


def parameters(function):
    names = []
    for each in inspect.signature(function).parameters.values():
        if each.kind == each.KEYWORD_ONLY and not any(name.startswith("*") for name in names):
            names.append("*")
        names.append({each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "") + each.name)
    return names
