"""The files to import, listed once and held to the folder that they came in."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from popzero.encoding import read_text
from popzero.errors import UserError
from popzero.languages.table import Language

LARGEST_MIB = 1024
MOST_FILES = 100_000
_HIDDEN_BUT_WANTED = (".timelimit", ".cph")


@dataclass(frozen=True)
class Package:
    name: str  # of the folder or the archive
    files: Mapping[str, Path]  # by relative path, written with slashes
    languages: Sequence[Language]  # those that the workspace can run

    def text(self, path: str) -> str:
        """Empty if there is no such file."""
        return read_text(self.files[path]) if path in self.files else ""

    def entries(self) -> list[str]:
        """The files and folders at the top."""
        return sorted({path.partition("/")[0] for path in self.files})

    def only(self, entry: str) -> "Package":
        """What is in a folder, or one file by itself."""
        name = entry.rpartition("/")[2]
        if entry in self.files:
            return replace(self, name=name, files={name: self.files[entry]})
        inside = {
            path.removeprefix(f"{entry}/"): file
            for path, file in self.files.items()
            if path.startswith(f"{entry}/")
        }
        return replace(self, name=name, files=inside)


class Allowance:
    """Counts files and bytes as they come, so that a bomb is stopped early."""

    def __init__(self, mebibytes: float) -> None:
        self._mebibytes = mebibytes
        self._files = self._bytes = 0

    def spend(self, files: int = 0, size: int = 0) -> None:
        self._files += files
        self._bytes += size
        if self._files > MOST_FILES:
            raise UserError(f"it holds more than {MOST_FILES:,} files, the limit for one import")
        if self._bytes > self._mebibytes * 2**20:
            raise UserError(
                f"it expands past the limit of {self._mebibytes:g} MiB; "
                "if you trust it, raise --size-limit"
            )


def list_folder(root: Path, allowance: Allowance) -> dict[str, Path]:
    """A link counts as a copy of its target, which must be inside the folder."""
    real = Path(os.path.realpath(root))
    return dict(_walk([real], "", allowance))


def require_inside(path: Path, root: Path, name: str) -> Path:
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(root):
        raise escape_error(name)
    return real


def escape_error(name: str) -> UserError:
    return UserError(f"{name} points outside the package, so it is refused; nothing was written")


def _walk(trail: list[Path], prefix: str, allowance: Allowance) -> Iterator[tuple[str, Path]]:
    for entry in sorted(filter(_is_wanted, os.listdir(trail[-1]))):
        name = prefix + entry
        real = require_inside(trail[-1] / entry, trail[0], name)
        allowance.spend(files=1)
        if real.is_file():
            allowance.spend(size=real.stat().st_size)
            yield name, real
        elif not real.is_dir():
            raise UserError(f"{name} is a broken link, or not an ordinary file; remove it")
        elif real not in trail:  # a link back to a folder above adds nothing
            yield from _walk([*trail, real], f"{name}/", allowance)


def _is_wanted(entry: str) -> bool:
    is_litter = entry.startswith(".") or entry in ("__MACOSX", "__pycache__", "Thumbs.db")
    return not is_litter or entry in _HIDDEN_BUT_WANTED or entry.endswith(".prob")
