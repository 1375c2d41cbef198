"""File operations that leave either the old content or the new, never half of each."""

import contextlib
import functools
import os
import re
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from popzero.core.errors import UserError
from popzero.core.hashing import short_hash
from popzero.core.patterns import lazy_pattern

DEEPEST_FOLDER = 100
_TARGETS = "targets.v1"  # the names that the files in a staging folder are to get
_LEFTOVER = lazy_pattern(r"\.?popzero-(?P<machine>[0-9a-f]{6})-(?P<pid>\d{1,9})-\w{8}(\.tmp)?")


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
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def require_free(path: Path, force: bool) -> None:
    """Before long work starts, check a file that it will write."""
    if path.is_dir():
        raise UserError(f"{shown(path)} is a folder; give a file name")
    if path.exists() and not path.is_file():
        raise UserError(f"{shown(path)} is not an ordinary file; choose another name")
    if path.exists() and not force:
        raise UserError(f"{shown(path)} exists; choose another name, or add --force to replace it")


def require_shallow(folder: Path) -> None:
    """Call this before walking into a folder."""
    if len(folder.parts) > DEEPEST_FOLDER:
        top = shown(Path(*folder.parts[: DEEPEST_FOLDER // 5]))
        raise UserError(f"{top}: its folders are nested deeper than the limit of {DEEPEST_FOLDER}")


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


def relative(path: Path, start: Path | None = None) -> str:
    """A path for JSON and for names: with slashes, from `start` or else the current folder."""
    text, here = str(path), os.path.join(start or os.getcwd(), "")
    if not text.startswith(here):
        with contextlib.suppress(ValueError):  # on Windows it may be on another drive
            text = os.path.relpath(text, here)
    return text.removeprefix(here).replace(os.sep, "/")


def create(target: Path, content: bytes) -> bool:
    """Write a whole file, unless its name is taken: even by another process, a moment ago."""
    with _temporary_beside(target) as temporary:
        temporary.write_bytes(content)
        return _give_name(temporary, target)


def create_together(contents: Mapping[Path, bytes]) -> bool:
    """Write all these files, or none if a name is taken.

    Each is first written whole beside its place. If this process is killed after one has got its
    name, `clear_leftovers` gives the others theirs.
    """
    if any(map(os.path.lexists, contents)):
        return False
    first = next(iter(contents))
    with _undisturbed(), _temporary_beside(first) as staging:
        staging.mkdir()
        for number, content in enumerate(contents.values()):
            (staging / str(number)).write_bytes(content)
        names = [os.fsencode(os.path.relpath(path, first.parent)) for path in contents]
        (staging / _TARGETS).write_bytes(b"\0".join(names))
        made = []
        try:
            for number, target in enumerate(contents):
                target.parent.mkdir(parents=True, exist_ok=True)
                if not _give_name(staging / str(number), target):
                    return False
                made.append(target)
        finally:
            if len(made) < len(contents):
                for path in made:
                    path.unlink()
    return True


def _give_name(temporary: Path, target: Path) -> bool:
    """False if the name is taken."""
    try:
        try:
            os.link(temporary, target)
        except OSError:  # the name is taken, or this file system has no hard links
            target.touch(exist_ok=False)
            os.replace(temporary, target)
    except FileExistsError:
        return False
    return True


def _finish_creating(staging: Path) -> None:
    """Do the rest of what a killed `create_together` had begun."""
    names = (staging / _TARGETS).read_bytes().split(b"\0")
    targets = [staging.parent / os.fsdecode(name) for name in names]
    first = staging / "0"
    if not first.exists() or (targets[0].exists() and first.samefile(targets[0])):
        for number, target in enumerate(targets):
            if (staging / str(number)).exists() and target.parent.is_dir():
                _give_name(staging / str(number), target)


@contextlib.contextmanager
def _undisturbed() -> Iterator[None]:
    """Ctrl-C and a polite kill wait until the block has ended."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(
        signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other popzeros out while this one reads the file and replaces it."""
    if sys.platform == "win32":  # a folder cannot be locked there
        import msvcrt

        with open(temporary_folder() / f"popzero-{short_hash(path.resolve())}.lock", "ab") as file:
            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            yield
    else:
        import fcntl

        folder = path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


def scratch_folder() -> Path:
    """A new folder in the system's temporary folder. The caller removes it."""
    return Path(tempfile.mkdtemp(prefix=_owned_name()))


def temporary_folder() -> Path:
    return Path(tempfile.gettempdir())


def clear_leftovers(*folders: Path) -> None:
    """Remove what a killed popzero left in these folders, and in the system's temporary one."""
    for folder in (temporary_folder(), *folders):
        _recover(folder)


def listing(folder: Path) -> list[os.DirEntry[str]]:
    """Its entries, after any case that a killed popzero left half stored has been made whole."""
    entries = list(os.scandir(folder))
    if any(entry.name.startswith(".popzero-") for entry in entries) and _recover(folder):
        return list(os.scandir(folder))
    return entries


def _recover(folder: Path) -> bool:
    """Finish or remove what a killed popzero left here. Returns whether there was anything."""
    was_left = False
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            owner = _LEFTOVER.fullmatch(name)
            if owner and _is_abandoned(folder / name, owner):
                if (folder / name / _TARGETS).is_file():
                    _finish_creating(folder / name)
                remove(folder / name)
                was_left = True
    return was_left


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
