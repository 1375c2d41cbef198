"""Java ties file names to class names, but a variant is named for its idea."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

NOT_CODE = re.compile(r'""".*?"""|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|//[^\n]*|/\*.*?\*/', re.S)
_LANDMARK = re.compile(
    r"(?P<brace>[{}])|(?P<main>\bvoid\s+main\s*\()"
    r"|(?P<public>\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+(?P<type>\w+)"
)


def file_name(source: Path) -> str:
    """The name that javac insists on."""
    public = (name for name, trait in _top_level_types(source) if trait == "public")
    return next(public, source.stem) + ".java"


def entry_point(sources: list[Path]) -> str:
    for source in sources:
        if names := [name for name, trait in _top_level_types(source) if trait == "main"]:
            package = re.search(r"\bpackage\s+([\w.]+)\s*;", _code(source))
            preferred = [name for name in names if name + ".java" == file_name(source)]
            return (f"{package[1]}." if package else "") + (preferred or names)[0]
    return "Main"


def names_a_neighbour(source: Path, folders: Iterable[str]) -> bool:
    """Whether it mentions a class or a package that one of these folders holds."""
    words = set(re.findall(r"\w+", _code(source))) - {source.stem, file_name(source)[:-5]}
    places = (Path(folder, word) for folder in folders for word in words if len(word) < 200)
    return any(place.with_suffix(".java").is_file() or place.is_dir() for place in places)


def _top_level_types(source: Path) -> Iterator[tuple[str, str]]:
    """Yields (name, "public") and (name, "main") for the types that are, or have, that."""
    depth, name = 0, ""
    for match in _LANDMARK.finditer(_code(source)):
        if match["brace"]:
            depth += 1 if match["brace"] == "{" else -1
        elif match["main"] and depth == 1:
            yield name, "main"
        elif match["type"] and depth == 0:
            name = match["type"]
            if match["public"]:
                yield name, "public"


def _code(source: Path) -> str:
    return NOT_CODE.sub(" ", source.read_text(encoding="utf-8-sig", errors="replace"))
