"""The files of this machine that a bundle would still need. Judging it here cannot show that."""

import os
import re
from pathlib import Path

from popzero.languages.bundling import Bundle, BundlePlan
from popzero.languages.c.small import without_dead_branches
from popzero.languages.c.source import without_comments
from popzero.languages.python import source as python_source
from popzero.languages.reach import quoted_in, uses_its_own_place
from popzero.languages.table import is_c, is_python

_OUTSIDE = re.compile(r"(?:~|[A-Za-z]:|)[/\\](?!(?:dev|proc|sys|usr|bin)/|tmp/?$)[\w.].*")
_FREOPEN = re.compile(r'\bfreopen\s*\(\s*"((?!/dev/)(?:/|\w:)[^"]*)"[^;]*\bstd(?:in|out)\b')
_MAY_NOT_RUN = re.compile(r"(?ms)^[ \t]*#[ \t]*if.*?^[ \t]*#[ \t]*endif|\bif\s*\([^;{]*(\{.*?\}|;)")


def needed_files(bundle: Bundle, source: Path, plan: BundlePlan) -> list[str]:
    code = _live_code(bundle, plan)
    words = quoted_in(code)
    if is_c(bundle.language):  # what is under any other #if may never be compiled
        words = quoted_in(re.sub(r"(?ms)^[ \t]*#[ \t]*if(?!ndef).*?^[ \t]*#[ \t]*e", "", code))
    found = {word for word in words if _OUTSIDE.fullmatch(word) and _is_here(word)}
    if is_c(bundle.language):
        found.update(_FREOPEN.findall(_MAY_NOT_RUN.sub("", code)))
    if uses_its_own_place(code) and not re.search(r"exists|is_?file", code):
        folders = {path.parent for path in (source, *bundle.inlined)}
        found |= {word for word in words if _is_in_any(folders, word.lstrip("/"))}
    if re.search(r"\bhome\(|HOME|user\.home", code):
        found |= {f"~/{word}" for word in words if _is_in_any({Path.home()}, word.lstrip("/"))}
    return sorted(found)


def _live_code(bundle: Bundle, plan: BundlePlan) -> str:
    if is_python(bundle.language):
        return python_source.without_comments(bundle.content.decode(errors="replace"))
    text = bundle.content
    if is_c(bundle.language):
        text = without_dead_branches(text, plan.defined, plan.undefined)
    return without_comments(text).decode(errors="replace")


def _is_here(path: str) -> bool:
    return os.path.exists(os.path.expanduser(path))


def _is_in_any(folders: set[Path], name: str) -> bool:
    is_code = name.endswith(python_source.SUFFIXES)  # the bundle names the modules that it holds
    return not is_code and any(os.path.isfile(folder / name) for folder in folders)
