"""Unpacking a zip that a stranger made."""

import os
import re
import stat
import zipfile
import zlib
from pathlib import Path

from popzero.errors import UserError
from popzero.layouts.package import SizeLimit, escape_error, require_inside

_CHUNK = 1 << 20
_LONGEST_LINK = 4096
# zipfile expands the other methods in memory, with no bound.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)


def unpack(archive: Path, folder: Path, limit: SizeLimit) -> None:
    """`folder` is an empty scratch folder, which the caller deletes whatever happens."""
    try:
        with zipfile.ZipFile(archive) as opened:
            _unpack(opened, Path(os.path.realpath(folder)), limit)
    except (FileExistsError, NotADirectoryError) as error:
        twice = Path(error.filename2 or error.filename).name
        raise UserError(f"it holds {twice} twice; make the archive again") from None
    except (*_DAMAGE, NotImplementedError) as error:
        raise UserError(
            f"it cannot be read as a zip ({error}); unpack it, and import the folder"
        ) from None


def _unpack(archive: zipfile.ZipFile, root: Path, limit: SizeLimit) -> None:
    members = [member for member in archive.infolist() if member.filename != "/"]
    places = {member: root / _relative(member.filename) for member in members}
    # zipfile stops each member at its stated size, so a false size cannot get round this.
    limit.count(len(places), sum(member.file_size for member in places))
    # Links come last, so that no file is ever written through one.
    for member in sorted(places, key=_is_link):
        if member.filename.endswith(("/", "\\")):
            continue
        if member.flag_bits & 1 or member.compress_type not in _METHODS:
            raise UserError(
                "it has a password or a rare compression; unpack it, and import the folder"
            )
        place = places[member]
        require_inside(place.parent, root, member.filename).mkdir(parents=True, exist_ok=True)
        with archive.open(member) as source:
            if _is_link(member):
                place.symlink_to(os.fsdecode(source.read(_LONGEST_LINK)))
                continue
            with place.open("xb") as copy:
                copy.writelines(iter(lambda: source.read(_CHUNK), b""))
    for member in filter(_is_link, places):
        require_inside(places[member], root, member.filename)


def _relative(name: str) -> Path:
    parts = re.split(r"[/\\]", name)  # some Windows programs write backslashes
    if not parts[0] or ".." in parts or any(re.match(r"[A-Za-z]:", part) for part in parts):
        raise escape_error(name)
    return Path(*parts)


def _is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)
