"""Text files as people save them: with byte-order marks, in UTF-16, with any line ends."""

import codecs
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from popzero.core import files
from popzero.core.errors import UserError
from popzero.core.patterns import lazy_pattern

_CHUNK = 1 << 16
_MARKS = (  # UTF-32 first: its little-endian mark starts with UTF-16's
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)
_LINE_END = lazy_pattern(rb"\r+\n?")


def read_text(path: Path) -> str:
    """A small file, such as a settings file."""
    return b"".join(_unix_lines(_utf8(path))).decode(errors="replace")


def edited(content: bytes, edit: Callable[[str], str]) -> bytes:
    """Change a file's text. It keeps its encoding and line ends, and bytes that are not UTF-8."""
    marks = (mark for marks, _ in _MARKS for mark in marks if content.startswith(mark))
    mark = next(marks, b"")
    order = "-le" if mark.startswith(codecs.BOM_UTF16_LE) else "-be"
    encoding = f"{_encoding(mark)}{order}" if len(mark) in (2, 4) else "utf-8"
    text = content[len(mark) :].decode(encoding, "surrogateescape")
    changed = edit(re.sub(r"\r+\n|\r", "\n", text))
    line_end = "\r\n" if "\r\n" in text else "\n"
    return mark + changed.replace("\n", line_end).encode(encoding, "surrogateescape")


def clean_copy(path: Path, spare: Path, keep_spacing: bool = False) -> Path:
    """`path` if it is plain UTF-8 with a \\n after every line; otherwise `spare`, made so."""
    if _is_clean(path, keep_spacing):
        return path
    last = b"\n"
    spare.unlink(missing_ok=True)
    with spare.open("wb") as copy:
        for chunk in _utf8(path) if keep_spacing else _unix_lines(_utf8(path)):
            copy.write(chunk)
            last = chunk[-1:] or last
        if last != b"\n" and not keep_spacing:
            copy.write(b"\n")
    return spare


def read_as_utf8(path: Path) -> bytes:
    return b"".join(_unix_lines(_utf8(path)))


def _is_clean(path: Path, keep_spacing: bool) -> bool:
    with open(path, "rb", buffering=0) as file:
        chunk, last = file.read(_CHUNK), b"\n"
        if _encoding(chunk):
            return False
        while chunk and not keep_spacing:
            if b"\r" in chunk:
                return False
            chunk, last = file.read(_CHUNK), chunk[-1:]
    return last == b"\n"


def _encoding(start: bytes) -> str | None:
    if start[:1] not in b"\xff\xfe\xef\0":
        return None
    return next((name for marks, name in _MARKS if start.startswith(marks)), None)


def _utf8(path: Path) -> Iterator[bytes]:
    """The file's bytes without its mark, recoded if the mark says UTF-16 or UTF-32."""
    encoding = _encoding(files.head(path, 4))
    with path.open("rb") as file:
        chunks = iter(lambda: file.read(_CHUNK), b"")
        if encoding in (None, "utf-8-sig"):
            file.seek(len(codecs.BOM_UTF8) if encoding else 0)
            yield from chunks
            return
        try:
            yield from (text.encode() for text in codecs.iterdecode(chunks, str(encoding)))
        except UnicodeError:
            raise UserError(
                f"{files.shown(path)}: it starts as {encoding} but is damaged; save it as UTF-8"
            ) from None


def _unix_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        data = held + chunk
        ready = data.rstrip(b"\r")  # a \n may follow in the next chunk
        held = data[len(ready) :]
        yield _LINE_END.sub(_line_breaks, ready) if _is_odd(ready) else ready.replace(b"\r", b"")
    yield b"\n" * len(held)


def _is_odd(data: bytes) -> bool:
    return data.count(b"\r") != data.count(b"\r\n")


def _line_breaks(match: re.Match[bytes]) -> bytes:
    # \r\r\n is one line end, converted twice. A lone \r is one from an old Mac.
    return b"\n" if match[0].endswith(b"\n") else b"\n" * len(match[0])
