"""trace_imports.py FOLDERS FILE REPORT: write, as JSON, the local modules that FILE may import.

Nothing of the solution is run. This runs in the solution's interpreter, which may be as old as
3.8, with the search path of launch.py, so it reads and finds what a real run does.
"""

from __future__ import annotations

import sys

if __name__ == "__main__":
    del sys.path[0]

import ast
import json
import os
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from typing import Iterator

_IMPORTERS = ("import_module", "__import__")
_MAIN_TEST = ast.dump(ast.parse("__name__ == '__main__'", mode="eval").body)


class Tracer:
    def __init__(self, folders: list[str]) -> None:
        self.folders = [os.path.realpath(folder) for folder in folders]
        self.local: dict[str, ModuleSpec] = {}
        self.outside: set[str] = set()

    def follow(self, path: str, package: str, is_main: bool = False) -> None:
        for name, optional in imports_of(parse(path), package, is_main):
            self.load(name)
            top = name.partition(".")[0]
            if top not in self.local and not optional:
                self.outside.add(top)

    def load(self, name: str) -> None:
        parent, _, last = name.rpartition(".")
        if parent:
            self.load(parent)
        if last == "*":
            for member in exported(self.local.get(parent)):
                self.load(f"{parent}.{member}")
        elif name not in self.local and (spec := self.find(parent, last)):
            self.local[name] = spec
            if spec.origin and spec.origin.endswith(".py"):
                self.follow(spec.origin, name if spec.submodule_search_locations else parent)

    def find(self, parent: str, last: str) -> ModuleSpec | None:
        """The module, if it is a local one."""
        if parent:
            inside = self.local[parent].submodule_search_locations if parent in self.local else []
            return PathFinder.find_spec(last, list(inside)) if inside else None
        try:
            spec = find_spec(last)
        except (ImportError, ValueError):  # __main__, for one
            return None
        if spec is None or (spec.origin and not spec.has_location):
            return None
        places = spec.submodule_search_locations or [spec.origin or ""]
        homes = {os.path.realpath(os.path.dirname(place)) for place in places}
        return spec if homes.intersection(self.folders) else None


def parse(path: str) -> ast.Module:
    with open(path, "rb") as file:
        try:
            return ast.parse(file.read(), path)
        except (SyntaxError, ValueError) as error:
            line, message = getattr(error, "lineno", None), getattr(error, "msg", str(error))
            raise SyntaxError(message, (path, line or 1, 0, "")) from None


def imports_of(tree: ast.Module, package: str, is_main: bool) -> Iterator[tuple[str, bool]]:
    """Each dotted name that may be a module, and whether a `try` makes it optional."""
    pending: list[tuple[ast.AST, bool]] = [(tree, False)]
    while pending:
        node, optional = pending.pop()
        yield from ((name, optional) for name in names_in(node, package))
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.If) and not is_main and ast.dump(node.test) == _MAIN_TEST:
            children = list(node.orelse)
        tried = node.body if isinstance(node, ast.Try) and node.handlers else []
        pending += [(child, optional or child in tried) for child in reversed(children)]


def names_in(node: ast.AST, package: str) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        base = absolute(node.module or "", node.level, package)
        return [f"{base}.{alias.name}" for alias in node.names] if base else []
    if isinstance(node, ast.Call) and node.args:
        called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        text = getattr(node.args[0], "value", None)
        if called in _IMPORTERS and isinstance(text, str):
            anchors = [*node.args[1:2], *(word.value for word in node.keywords)]
            anchor = getattr(anchors[0], "value", None) if anchors else None
            home = anchor if isinstance(anchor, str) else package
            name = absolute(text.lstrip("."), len(text) - len(text.lstrip(".")), home)
            return [name] if name else []
    return []


def absolute(name: str, level: int, package: str) -> str:
    """Empty for a relative import that leaves its package."""
    if not level:
        return name
    parts = package.split(".") if package else []
    if level > len(parts):
        return ""
    return ".".join(filter(None, [*parts[: len(parts) - level + 1], name]))


def exported(spec: ModuleSpec | None) -> list[str]:
    """The names in a package's __all__: `import *` loads those that are modules."""
    if not spec or not spec.origin or not spec.origin.endswith("__init__.py"):
        return []
    nodes = [list(ast.walk(statement)) for statement in parse(spec.origin).body]
    about_all = [one for one in nodes if any(getattr(n, "id", "") == "__all__" for n in one)]
    values = [getattr(node, "value", None) for one in about_all for node in one]
    return [value for value in values if isinstance(value, str) and value.isidentifier()]


def start_of_code(tree: ast.Module) -> tuple[int, int]:
    """The line and the byte in it before which only a docstring and __future__ imports stand."""
    last_line = 0
    for index, node in enumerate(tree.body):
        is_docstring = index == 0 and ast.get_docstring(tree) is not None
        if not is_docstring and getattr(node, "module", None) != "__future__":
            return (last_line, node.col_offset) if node.lineno == last_line else (last_line + 1, 0)
        last_line = node.end_lineno or node.lineno
    return last_line + 1, 0


def trace(folders: list[str], path: str) -> dict[str, object]:
    sys.path += folders
    tracer = Tracer(folders)
    try:
        tracer.follow(path, "", is_main=True)
    except SyntaxError as error:
        return {"error": [error.filename, error.lineno, error.msg]}
    modules = [
        [name, spec.origin, spec.submodule_search_locations is not None]
        for name, spec in sorted(tracer.local.items())
    ]
    start = start_of_code(parse(path))
    return {"modules": modules, "outside": sorted(tracer.outside), "start": start}


if __name__ == "__main__":
    with open(sys.argv[3], "w", encoding="ascii") as report:
        json.dump(trace(sys.argv[1].split(os.pathsep), sys.argv[2]), report)
