"""The files in a folder that a layout reads. Links may not lead out of it."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from popzero.config.toml import LARGEST_KIB, read_settings_text
from popzero.errors import UserError
from popzero.files import head
from popzero.languages.table import Language

LARGEST_MIB = 1024
MOST_FILES = 100_000
_HIDDEN_BUT_WANTED = (".timelimit", ".cph")


class Package:
    def __init__(
        self,
        root: Path,
        languages: Sequence[Language],
        name: str = "",
        files: Mapping[str, Path] | None = None,
    ) -> None:
        self.root, self.name = root, name or root.name
        self.languages = languages  # those that the workspace can run
        self._files = files

    @property
    def files(self) -> Mapping[str, Path]:
        """By relative path, written with slashes. They are listed when first asked for."""
        if self._files is None:
            self._files = list_folder(self.root, SizeLimit(math.inf))
        return self._files

    def text(self, path: str, largest_kib: int = LARGEST_KIB) -> str:
        """A file of settings. It is empty if there is no such file."""
        return read_settings_text(self.files[path], largest_kib, path) if path in self.files else ""

    def code(self, path: str) -> str:
        """The start of a file that may be a program of any size, to search it for a word."""
        return head(self.files[path], LARGEST_KIB << 10).decode("utf-8-sig", "replace")

    def entries(self) -> list[str]:
        """The files and folders at the top."""
        return sorted({path.partition("/")[0] for path in self.files})

    def only(self, entry: str) -> "Package":
        """What is in a folder, or one file by itself."""
        name = entry.rpartition("/")[2]
        if entry in self.files:
            return Package(self.root, self.languages, name, {name: self.files[entry]})
        inside = {
            path.removeprefix(f"{entry}/"): file
            for path, file in self.files.items()
            if path.startswith(f"{entry}/")
        }
        return Package(self.root / entry, self.languages, name, inside)


class SizeLimit:
    """Counts files and bytes as they come, so that a zip bomb is stopped early."""

    def __init__(self, mebibytes: float) -> None:
        self._mebibytes = mebibytes
        self._files = self._bytes = 0

    def count(self, files: int = 0, size: int = 0) -> None:
        self._files += files
        self._bytes += size
        if self._files > MOST_FILES:
            raise UserError(f"it holds more than {MOST_FILES:,} files, the limit for one import")
        if self._bytes > self._mebibytes * 2**20:
            raise UserError(
                f"it expands past the limit of {self._mebibytes:g} MiB; "
                "if you trust it, raise --size-limit"
            )


def list_folder(root: Path, limit: SizeLimit) -> dict[str, Path]:
    """A link counts as a copy of its target, which must be inside the folder."""
    real = Path(os.path.realpath(root))
    return dict(_walk([real], "", limit))


def require_inside(path: Path, root: Path, name: str) -> Path:
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(root):
        raise escape_error(name)
    return real


def escape_error(name: str) -> UserError:
    return UserError(f"{name} points outside the package, so it is refused; nothing was written")


def _walk(trail: list[Path], prefix: str, limit: SizeLimit) -> Iterator[tuple[str, Path]]:
    for entry in sorted(filter(_is_wanted, os.listdir(trail[-1]))):
        name = prefix + entry
        real = require_inside(trail[-1] / entry, trail[0], name)
        limit.count(files=1)
        if real.is_file():
            limit.count(size=real.stat().st_size)
            yield name, real
        elif not real.is_dir():
            raise UserError(f"{name} is a broken link, or not an ordinary file; remove it")
        elif real not in trail:  # a link back to a folder above adds nothing
            yield from _walk([*trail, real], f"{name}/", limit)


def _is_wanted(entry: str) -> bool:
    is_litter = entry.startswith(".") or entry in ("__MACOSX", "__pycache__", "Thumbs.db")
    return not is_litter or entry in _HIDDEN_BUT_WANTED or entry.endswith(".prob")
