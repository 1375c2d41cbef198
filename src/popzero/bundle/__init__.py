"""Turning a solution and the local files that it uses into one file."""

from pathlib import Path
from typing import NamedTuple

from popzero.languages.table import Language


class Bundle(NamedTuple):
    content: bytes
    language: Language
    inlined: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()  # about what it needs and does not hold
