"""The files of this machine that a bundle would still need. Judging it here cannot show that."""

import os
import re
from pathlib import Path

from popzero.languages.bundling import Bundle, BundlePlan
from popzero.languages.family import bundler_of
from popzero.languages.reach import quoted_in, uses_its_own_place, works_beside_its_source

_OUTSIDE = re.compile(r"(?:~|[A-Za-z]:|)[/\\](?!(?:dev|proc|sys|usr|bin)/|tmp/?$)[\w.].*")
_OPENED_AT_HOME = re.compile(
    rb"""(?i)((?:open|fstream[ \w]*|exists|file\w*|path\w*|include)[ \t]*\(?[ \t]*r?["'<])"""
    rb"""(?:/home/|/Users/|[A-Z]:[\\/]+Users[\\/])[^"'>\n]*[\\/]"""
)


def without_home_folders(content: bytes) -> bytes:
    """A judge finds no file in the user's home, so any other missing folder has the same effect."""
    return _OPENED_AT_HOME.sub(rb"\1/local/", content)


def needed_files(bundle: Bundle, source: Path, plan: BundlePlan) -> list[str]:
    bundler = bundler_of(bundle.language)
    code = bundler.live_code(bundle.content, plan)
    # The bundle names the modules that it holds.
    words = {word for word in quoted_in(code) if not word.endswith(bundle.language.suffixes)}
    found = {word for word in words if _OUTSIDE.fullmatch(word) and _is_here(word)}
    found.update(bundler.surely_opened(code))
    if uses_its_own_place(code) and not works_beside_its_source(code):
        folders = {path.parent for path in (source, *bundle.inlined)}
        found |= {word for word in words if _is_in_any(folders, word.lstrip("/"))}
    if re.search(r"\bhome\(|HOME|user\.home", code):
        found |= {f"~/{word}" for word in words if _is_in_any({Path.home()}, word.lstrip("/"))}
    return sorted(found)


def _is_here(path: str) -> bool:
    """A folder such as /home is on every machine, and is more likely a word of the problem."""
    return os.path.exists(os.path.expanduser(path)) and (
        len(Path(path).parts) > 2 or path.startswith("~") or os.path.isfile(path)
    )


def _is_in_any(folders: set[Path], name: str) -> bool:
    return any(os.path.isfile(folder / name) for folder in folders)
