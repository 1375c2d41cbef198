"""File operations that leave either the old content or the new, never half of each."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a free path for a file or folder, which becomes `target` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        yield temporary
        os.replace(temporary, target)
    finally:
        remove(temporary)


def write_atomically(target: Path, content: bytes) -> None:
    with staged(target) as temporary:
        temporary.write_bytes(content)


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*parts: object) -> str:
    """A short name for a cache entry that depends on all of `parts`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def head(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def tail(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - size))
        return file.read(size)


def shown(path: Path) -> str:
    """A path for messages: relative to the current folder when it lies inside it."""
    try:
        return str(path.relative_to(Path.cwd()))
    except ValueError:
        return str(path)


def create(target: Path, content: bytes) -> bool:
    """Write a whole file, unless its name is taken: even by another process, a moment ago."""
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        temporary.write_bytes(content)
        try:
            os.link(temporary, target)
        except OSError:  # the name is taken, or this file system has no hard links
            target.touch(exist_ok=False)
            os.replace(temporary, target)
    except FileExistsError:
        return False
    finally:
        remove(temporary)
    return True
