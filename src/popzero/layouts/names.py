"""Folder names for new problems: safe on every system, and easy to type."""

import itertools
import os
import re
import unicodedata
from collections.abc import Collection

from popzero.config.workspace import Workspace
from popzero.errors import UserError

_LONGEST = 48
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


def slug(title: str) -> str:
    """The title's Latin letters and digits, with underscores between words. It may be empty."""
    letters = unicodedata.normalize("NFKD", title).casefold()
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    return "_".join(re.findall(r"[a-z0-9]+", bare))[:_LONGEST].rstrip("_")


def name_for(title: str, reserved: Collection[str] = ()) -> str:
    name = slug(title) or "problem"
    return f"{name}_problem" if name in reserved or _WINDOWS_DEVICE.fullmatch(name) else name


def typed_name(text: str) -> str:
    """A name that the user chose is used as it is, or not at all."""
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", text) or _WINDOWS_DEVICE.fullmatch(text):
        raise UserError(f"{text!r} is not a safe folder name; try {name_for(text)}")
    return text


def is_taken(workspace: Workspace, name: str) -> bool:
    """Letter case is ignored, as it is by the file systems of macOS and Windows."""
    entries = os.listdir(workspace.cases) + os.listdir(workspace.solutions)
    return name.casefold() in map(str.casefold, entries)


def free_name(workspace: Workspace, name: str) -> str:
    candidates = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    return next(candidate for candidate in candidates if not is_taken(workspace, candidate))
