"""Making a Python library smaller without changing what it does."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterator, Mapping

from popzero.bundle import is_notice

_READS_DOCSTRINGS = re.compile(
    r"__doc__(?!\s*=[^=])|\b(getdoc|help|getsource\w*)\(|\b(doctest|pydoc)\b"
)
_READS_EVERY_NAME = re.compile(r"import\s+\*|\b(dir|vars)\(\w|__all__(?!\s*=)")


def parsed(text: str) -> ast.Module | None:
    """None if it cannot be edited here: its Python may be newer, or a form feed may hide a line."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return None if "\f" in text else ast.parse(text)
        except (SyntaxError, ValueError, RecursionError):
            return None


def smaller(modules: Mapping[str, str], solution: str) -> dict[str, str]:
    """By file name, such as `lib/__init__.py`. The solution itself is not changed."""
    bare = {file: _stripped(text, keeps_docstrings=False) for file, text in modules.items()}
    if any(map(_READS_DOCSTRINGS.search, (solution, *bare.values()))):
        bare = {file: _stripped(text, keeps_docstrings=True) for file, text in modules.items()}
    if any(map(_READS_EVERY_NAME.search, (solution, *bare.values()))):
        return bare
    while unused := next(_unused_exports(bare, solution), None):
        package, line, file = unused
        lines = bare[package].split("\n")
        del lines[line.lineno - 1 : line.end_lineno], bare[file]
        bare[package] = "\n".join(lines)
    return bare


def _stripped(text: str, keeps_docstrings: bool) -> str:
    if not (tree := parsed(text)):
        return text
    lines, in_strings = _without_comments(text)
    for body in () if keeps_docstrings else _bodies_with_docstrings(tree):
        first, end = body[0].lineno - 1, body[0].end_lineno or body[0].lineno
        before = lines[first].encode()[: body[0].col_offset].decode()
        after = lines[end - 1].encode()[body[0].end_col_offset :]
        if not before.strip() and not after.strip():
            lines[first:end] = [""] * (end - first)
            lines[first] = f"{before}pass" if len(body) == 1 else ""
            in_strings -= set(range(first, end))
    return "".join(
        f"{line}\n"
        for row, line in enumerate(lines)
        if line.strip() or row in in_strings or lines[row - 1].endswith("\\")
    )


def _without_comments(text: str) -> tuple[list[str], set[int]]:
    """Its lines, and the indexes of those that start inside a string."""
    lines, in_strings, is_in_notice = text.split("\n"), set[int](), False
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        (row, column), (last_row, _) = token.start, token.end
        if token.type == tokenize.COMMENT:
            is_in_notice = is_in_notice or is_notice(token.string)
            if not is_in_notice:
                lines[row - 1] = lines[row - 1][:column].rstrip()
        elif token.type != tokenize.NL or not token.line.strip():
            is_in_notice = False
            in_strings.update(range(row, last_row))
    return lines, in_strings


def _bodies_with_docstrings(tree: ast.Module) -> Iterator[list[ast.stmt]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            words = ast.get_docstring(node)
            if words is not None and not is_notice(words):
                yield node.body


def _unused_exports(
    modules: Mapping[str, str], solution: str
) -> Iterator[tuple[str, ast.stmt, str]]:
    """A package's `from .tree import Tree`, where nothing else mentions tree or Tree."""
    for package, text in modules.items():
        tree = parsed(text) if package.endswith("/__init__.py") else None
        body = tree.body if tree else []
        for line in body:
            if not (isinstance(line, ast.ImportFrom) and line.level == 1 and line.module):
                continue
            file = f"{package.removesuffix('__init__.py')}{line.module}.py"
            if file not in modules or not _only_defines(parsed(modules[file])):
                continue
            rest = [one for one in body if one is not line]
            if any(one.lineno == line.end_lineno or one.end_lineno == line.lineno for one in rest):
                continue
            users = [solution, *(ast.unparse(one) for one in rest if not _only_lists(one))]
            users += [modules[name] for name in modules.keys() - {package, file}]
            names = "|".join([line.module, *(one.asname or one.name for one in line.names)])
            if not any(re.search(rf"\b({names})\b", user) for user in users):
                yield package, line, file


def _only_lists(statement: ast.stmt) -> bool:
    """A docstring or __all__, which name things and do not use them."""
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "__all__"


def _only_defines(node: ast.AST | None) -> bool:
    """Whether importing it does nothing but bind names."""
    match node:
        case ast.Module(body=body) | ast.ExceptHandler(body=body):
            return all(map(_only_defines, body))
        case ast.Try() | ast.If():
            parts = ast.iter_child_nodes(node)
            return all(_only_defines(one) for one in parts if not isinstance(one, ast.expr))
        case ast.FunctionDef() | ast.ClassDef():
            return not node.decorator_list
        case ast.Assign(targets=[ast.Name()], value=value) | ast.Expr(value=value):
            return not any(isinstance(one, ast.Call) for one in ast.walk(value))
    return isinstance(node, ast.Import | ast.ImportFrom | ast.Pass)
