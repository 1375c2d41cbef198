"""What bundling gives."""

from dataclasses import dataclass
from pathlib import Path

from popzero.languages.table import Language


@dataclass(frozen=True)
class Bundle:
    content: bytes
    language: Language
    inlined: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()  # about what it needs and does not hold


def is_python(language: Language) -> bool:
    return language.name in ("python", "pypy") or ".py" in language.suffixes
