"""A file as a stream of tokens, spelled so that two streams can be compared as plain bytes.

In the canonical spelling each token is followed by exactly one space. Where line breaks or
spacing matter, they are tokens too.
"""

import hashlib
import re
from collections.abc import Iterator
from typing import BinaryIO

from popzero.core.model import Comparison
from popzero.core.patterns import lazy_pattern

CHUNK = 1 << 16
LONGEST_TOKEN = 1 << 16  # a longer one is replaced by its hash, so it compares as text

NEWLINE = b"\n"
WHITESPACE = b" \t\n\v\f\r"
_SPACE_TOKEN = b"\t\t"  # stands for a space where spacing matters; no real token has a tab
_FIRST_SPACE = lazy_pattern(rb"\s")
_ALL_TO_SPACE = bytes.maketrans(WHITESPACE, b"      ")
_BLANKS_TO_SPACE = bytes.maketrans(b"\t\v\f\r", b"    ")


def token_pattern(comparison: Comparison) -> re.Pattern[bytes]:
    """Matches in a raw file what `canonical` makes one token of."""
    if comparison.keep_spacing:
        return re.compile(rb"\s|\S+")
    return re.compile(rb"\n|\S+" if comparison.mode == "lines" else rb"\S+")


def restart_before(file: BinaryIO, offset: int) -> int:
    """Where the token at this offset starts, or a place in it from which it is still too long."""
    return after_last(WHITESPACE, file, offset, lowest=max(offset - LONGEST_TOKEN - 1, 0))


def after_last(characters: bytes, file: BinaryIO, offset: int, lowest: int = 0) -> int:
    """The place after the last of these characters before the offset, or else `lowest`."""
    while offset > lowest:
        start = file.seek(max(offset - CHUNK, lowest))
        if cut := max(map(file.read(offset - start).rfind, characters)) + 1:
            return start + cut
        offset = start
    return lowest


def pieces(file: BinaryIO, start: int, comparison: Comparison) -> Iterator[tuple[int, bytes]]:
    """The file from `start` on, in pieces that split no token, each with its offset."""
    offset = file.seek(start)
    pending = b""
    while chunk := file.read(min(CHUNK, LONGEST_TOKEN)):
        data = pending + chunk
        if len(data) > LONGEST_TOKEN and not _FIRST_SPACE.search(data, 0, LONGEST_TOKEN + 1):
            yield offset, _hash_token(file, offset, comparison.ignore_case)
            offset, pending = file.tell(), b""
            continue
        cut = max(map(data.rfind, WHITESPACE)) + 1
        if cut:
            yield offset, data[:cut]
        offset, pending = offset + cut, data[cut:]
    if pending:
        yield offset, pending


def canonical(piece: bytes, comparison: Comparison) -> bytes:
    if comparison.ignore_case:
        piece = piece.lower()
    if comparison.keep_spacing:
        tokens = token_pattern(comparison).findall(piece)
        return b" ".join([_SPACE_TOKEN if token == b" " else token for token in tokens]) + b" "
    if comparison.mode == "lines":
        piece = piece.translate(_BLANKS_TO_SPACE).replace(NEWLINE, b" \n ")
    else:
        piece = piece.translate(_ALL_TO_SPACE)
    # Several times faster than split and join, which make an object of every token.
    while piece.rfind(b"  ") >= 0:  # CPython searches for this 3 times faster backwards
        piece = piece.replace(b"  ", b" ")
    piece = piece.strip(b" ")
    return piece + b" " if piece else b""


def canonical_pieces(file: BinaryIO, start: int, comparison: Comparison) -> Iterator[bytes]:
    """The file's tokens in canonical spelling, in pieces that are never empty."""
    spelled = (canonical(piece, comparison) for _, piece in pieces(file, start, comparison))
    return filter(None, spelled)


def _hash_token(file: BinaryIO, start: int, ignore_case: bool) -> bytes:
    """Stand in for the token at `start`, and leave the file just after it."""
    file.seek(start)
    digest = hashlib.sha256()
    while chunk := file.read(CHUNK):
        end = _FIRST_SPACE.search(chunk)
        part = chunk[: end.start()] if end else chunk
        digest.update(part.lower() if ignore_case else part)
        if end:
            file.seek(len(part) - len(chunk), 1)
            break
    # Longer than any token that stands for itself, so that no output can imitate it.
    return digest.hexdigest().encode().ljust(LONGEST_TOKEN + 1, b"#")
