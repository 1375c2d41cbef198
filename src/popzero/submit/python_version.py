"""What a Python source uses that an older Python lacks. It knows the common cases, not all."""

import ast
import sys
import warnings
from collections.abc import Iterator

# The minor version of Python 3 that brought each name. One that starts with a dot is a method,
# and one that ends in = is a keyword argument.
_ADDED = {
    9: "graphlib zoneinfo math.lcm math.nextafter math.ulp functools.cache random.randbytes "
    "typing.Annotated .removeprefix .removesuffix",
    10: "itertools.pairwise typing.TypeAlias typing.ParamSpec typing.TypeGuard .bit_count "
    "zip(strict=) dataclasses.dataclass(slots=) dataclasses.dataclass(kw_only=) "
    "bisect.bisect(key=) bisect.bisect_left(key=) bisect.bisect_right(key=) bisect.insort(key=) "
    "bisect.insort_left(key=) bisect.insort_right(key=)",
    11: "tomllib math.cbrt math.exp2 enum.StrEnum operator.call typing.Self typing.Never",
    12: "itertools.batched math.sumprod typing.override",
    13: "math.fma copy.replace",
    14: "heapq.heapify_max heapq.heappush_max heapq.heappop_max heapq.heapreplace_max",
}
_SINCE = {name: minor for minor, names in _ADDED.items() for name in names.split()}
_GENERICS = ("list", "dict", "set", "frozenset", "tuple", "type", "collections.")
_SCALARS = ("int", "float", "str", "bool")

Feature = tuple[int, str, int]  # the line, what stands there, and the version that it needs


def too_new(source: bytes, version: str) -> list[tuple[int, str]]:
    """The line and a remark for the first use of each thing that this version lacks."""
    minor = int(version.partition(".")[2])
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(source, feature_version=(3, minor))
        except SyntaxError as error:
            if minor > sys.version_info.minor:  # ours may be the Python that is too old
                return []
            return [(error.lineno or 1, f"this is not Python {version} syntax ({error.msg})")]
        except (ValueError, RecursionError):
            return []
    first: dict[str, int] = {}
    for line, what, needed in sorted(_features(tree)):
        if needed > minor:
            first.setdefault(f"{what} needs Python 3.{needed}", line)
    return [(line, remark) for remark, line in first.items()]


def _features(tree: ast.Module) -> Iterator[Feature]:
    imported = _imported_names(tree)
    for node, in_annotation in _evaluated(tree, "__future__.annotations" in imported.values()):
        line = getattr(node, "lineno", 1)
        yield from ((line, name, _SINCE[name]) for name in _names(node, imported) if name in _SINCE)
        if isinstance(node, ast.Subscript):
            name = _dotted(node.value, imported)
            is_generic = name in _GENERICS or name.startswith(_GENERICS[-1])
            # Elsewhere `list` may be a variable, unless this is an alias such as list[int].
            if is_generic and (in_annotation or _dotted(node.slice, imported) in _SCALARS):
                yield line, f"{name}[...]", 9
        elif in_annotation and isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            yield line, "X | Y in an annotation", 10


def _evaluated(tree: ast.Module, lazy_annotations: bool) -> Iterator[tuple[ast.AST, bool]]:
    """The nodes that Python evaluates, and whether each is part of an annotation."""
    pending: list[tuple[ast.AST, bool, bool]] = [(tree, False, False)]
    while pending:
        node, in_annotation, in_function = pending.pop()
        yield node, in_annotation
        notes = getattr(node, "annotation", None), getattr(node, "returns", None)
        ignored = lazy_annotations or (in_function and isinstance(node, ast.AnnAssign))
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            in_function = isinstance(node, ast.FunctionDef)
        for child in ast.iter_child_nodes(node):
            if not (child in notes and ignored):
                pending.append((child, in_annotation or child in notes, in_function))


def _imported_names(tree: ast.Module) -> dict[str, str]:
    names: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
    return names


def _names(node: ast.AST, imported: dict[str, str]) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and not node.level:
        return [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    if isinstance(node, ast.Attribute):
        return [_dotted(node, imported), f".{node.attr}"]
    if isinstance(node, ast.Call):
        return [f"{_dotted(node.func, imported)}({word.arg}=)" for word in node.keywords]
    return []


def _dotted(node: ast.AST, imported: dict[str, str]) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value, imported)}.{node.attr}"
    return imported.get(node.id, node.id) if isinstance(node, ast.Name) else "?"
