"""File operations that leave either the old content or the new, never half of each."""

import contextlib
import functools
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from popzero.hashing import short_hash
from popzero.patterns import lazy_pattern

_LEFTOVER = lazy_pattern(
    r"\.?popzero-(?P<machine>[0-9a-f]{6})-(?P<pid>\d{1,9})-\w{8}(\.tmp)?"
    r"|\.[0-9a-f]{16}\.tmp|popzero-import-\w{8}"  # as the first release named them
)


@contextlib.contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a free path for a file or folder, which becomes `target` if the block succeeds."""
    with _temporary_beside(target) as temporary:
        yield temporary
        os.replace(temporary, target)


def write_atomically(target: Path, content: bytes) -> None:
    with staged(target) as temporary:
        temporary.write_bytes(content)


def rewrite(target: Path, content: bytes) -> None:
    """Replace a file of the user's. A link to it stays a link, and its permissions stay too."""
    with staged(real := target.resolve()) as temporary:
        temporary.write_bytes(content)
        temporary.chmod(real.stat().st_mode & 0o7777)


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        import shutil

        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def copy(source: Path, target: Path) -> None:
    """Only its content. shutil is slow to import, so this module imports it late."""
    import shutil

    shutil.copyfile(source, target)


def which(command: str) -> str | None:
    """The path of the executable that this command starts."""
    if command == sys.executable:
        return command
    import shutil

    return shutil.which(command)


def head(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def tail(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - size))
        return file.read(size)


def shown(path: Path) -> str:
    """A path for messages: relative to the current folder when it lies inside it."""
    text, here = os.path.join(path, ""), os.path.join(os.getcwd(), "")
    is_inside = os.path.normcase(text).startswith(os.path.normcase(here))
    return (text[len(here) : -1] or ".") if is_inside else str(path)


def relative(path: Path) -> str:
    """A path for JSON and for names: from the current folder, with slashes."""
    text, here = str(path), os.getcwd() + os.sep
    if not text.startswith(here):
        with contextlib.suppress(ValueError):  # on Windows it may be on another drive
            text = os.path.relpath(text)
    return text.removeprefix(here).replace(os.sep, "/")


def create(target: Path, content: bytes) -> bool:
    """Write a whole file, unless its name is taken: even by another process, a moment ago."""
    with _temporary_beside(target) as temporary:
        temporary.write_bytes(content)
        try:
            try:
                os.link(temporary, target)
            except OSError:  # the name is taken, or this file system has no hard links
                target.touch(exist_ok=False)
                os.replace(temporary, target)
        except FileExistsError:
            return False
    return True


def scratch_folder() -> Path:
    """A new folder in the system's temporary folder. The caller removes it."""
    folder = temporary_folder() / f"{_owned_name()}{os.urandom(4).hex()}"
    folder.mkdir(mode=0o700)
    return folder


@functools.cache
def temporary_folder() -> Path:
    """That of the system. tempfile is slow to import, so it is asked only in unusual cases."""
    named = next(filter(None, map(os.environ.get, ("TMPDIR", "TEMP", "TMP"))), "/tmp")
    if sys.platform == "win32" or not (os.path.isdir(named) and os.access(named, os.W_OK)):
        import tempfile

        named = tempfile.gettempdir()
    return Path(os.path.abspath(named))


def clear_leftovers(*folders: Path) -> None:
    """Remove what a killed popzero left in these folders, and in the system's temporary one."""
    for folder in (temporary_folder(), *folders):
        with contextlib.suppress(OSError):
            for name in os.listdir(folder):
                if (owner := _LEFTOVER.fullmatch(name)) and _is_abandoned(folder / name, owner):
                    remove(folder / name)


@contextlib.contextmanager
def _temporary_beside(target: Path) -> Iterator[Path]:
    temporary = target.with_name(f".{_owned_name()}{os.urandom(4).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
    except OSError as error:
        if error.filename not in (None, str(temporary)):
            raise
        # The temporary name would mean nothing to the user.
        place = target if error.filename2 else target.parent
        raise OSError(error.errno, f"cannot write there: {error.strerror}", shown(place)) from None
    finally:
        with contextlib.suppress(OSError):
            remove(temporary)


def _owned_name() -> str:
    return f"popzero-{_machine()}-{os.getpid()}-"


@functools.cache
def _machine() -> str:
    """It differs between machines and containers, whose process ids mean nothing to each other."""
    if sys.platform == "win32":
        return "000000"
    namespace = os.readlink("/proc/self/ns/pid") if os.path.islink("/proc/self/ns/pid") else ""
    return short_hash(os.uname().nodename, namespace)[:6]


def _is_abandoned(path: Path, owner: re.Match[str]) -> bool:
    if owner["machine"] != _machine() or sys.platform == "win32":
        return os.path.exists(path) and time.time() - os.path.getmtime(path) > 24 * 3600
    try:
        os.kill(int(owner["pid"]), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
