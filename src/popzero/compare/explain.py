"""Turning the position of a difference into words and excerpts."""

import itertools
import os
import re
from typing import BinaryIO

from popzero.compare import stream
from popzero.compare.rules import distance
from popzero.model import Comparison, Difference, Excerpt

WINDOW = 2048  # bytes read on each side of the difference
LONGEST_QUOTE = 40
_TOKEN = re.compile(rb"\S*")


def at_byte(output: BinaryIO, answer: BinaryIO, offset: int) -> Difference:
    found, expected = _excerpt(output, offset), _excerpt(answer, offset)
    wanted, got = _quote(_read(answer, offset, 12)), _quote(_read(output, offset, 12))
    message = f"line {found.line}, byte {offset + 1}: expected {wanted}, found {got}"
    return Difference(message, expected, found)


def at_token(output: BinaryIO, answer: BinaryIO, index: int, comparison: Comparison) -> Difference:
    found_at, column = _locate(output, index, comparison)
    expected_at, _ = _locate(answer, index, comparison)
    # When one file has ended, what matters in the other is its next word, not its line break.
    if comparison.mode == "lines" and not _read(output, found_at, 1):
        expected_at = _skip_whitespace(answer, expected_at)
    elif comparison.mode == "lines" and not _read(answer, expected_at, 1):
        word_at = _skip_whitespace(output, found_at)
        found_at, column = word_at, column if word_at == found_at else 1
    found, expected = _excerpt(output, found_at), _excerpt(answer, expected_at)
    wanted = expected.token or _read(answer, expected_at, 1)
    got = found.token or _read(output, found_at, 1)
    where = f"line {found.line}, token {column}"
    tolerance, gap = comparison.absolute or comparison.relative, distance(got, wanted)
    if tolerance and gap:
        message = f"{where}: expected {_quote(wanted)}, found {_quote(got)}"
        message += f"; that is off by {gap:.2g}, and the tolerance is {tolerance:g}"
        return Difference(message, expected, found)
    # Long tokens that start alike would look the same if only their starts were quoted.
    alike = _common_length(output, found_at, answer, expected_at) if got and wanted else 0
    if alike > LONGEST_QUOTE // 2:
        where += f", character {alike + 1}"
        found, expected = _excerpt(output, found_at + alike), _excerpt(answer, expected_at + alike)
        got, wanted = found.token or b" ", expected.token or b" "
    return Difference(f"{where}: expected {_quote(wanted)}, found {_quote(got)}", expected, found)


def _locate(file: BinaryIO, index: int, comparison: Comparison) -> tuple[int, int]:
    """The offset of token number `index`, or of the end, and its position within its line."""
    column = 1
    for offset, piece in stream.pieces(file, comparison):
        count = stream.canonical(piece, comparison).count(b" ")
        length = len(piece)
        if index < count:
            matches = stream.token_pattern(comparison).finditer(piece)
            length = next(itertools.islice(matches, index, None)).start()
        _, line_break, last_line = piece[:length].rpartition(stream.NEWLINE)
        column = (1 if line_break else column) + len(last_line.split())
        if index < count:
            return offset + length, column
        index -= count
    return file.seek(0, os.SEEK_END), column


def _skip_whitespace(file: BinaryIO, offset: int) -> int:
    while (data := _read(file, offset, WINDOW)).isspace():
        offset += len(data)
    return offset + len(data) - len(data.lstrip())


def _common_length(output: BinaryIO, found_at: int, answer: BinaryIO, expected_at: int) -> int:
    """For how many bytes the tokens at these offsets agree."""
    length = 0
    while True:
        got = _token(_read(output, found_at + length, WINDOW))
        wanted = _token(_read(answer, expected_at + length, WINDOW))
        if got != wanted or len(got) < WINDOW:
            return length + len(os.path.commonprefix([got, wanted]))
        length += WINDOW


def _excerpt(file: BinaryIO, offset: int) -> Excerpt:
    line = 1 + sum(
        _read(file, start, min(stream.CHUNK, offset - start)).count(stream.NEWLINE)
        for start in range(0, offset, stream.CHUNK)
    )
    start = max(0, offset - WINDOW)
    *above, before = _read(file, start, offset - start).split(stream.NEWLINE)
    rest, *below = _read(file, offset, WINDOW).removesuffix(stream.NEWLINE).split(stream.NEWLINE)
    token = _token(rest)
    whole_above = above[1:] if start else above
    return Excerpt(line, (*whole_above[-2:],), before, token, rest[len(token) :], (*below[:1],))


def _token(data: bytes) -> bytes:
    match = _TOKEN.match(data)
    assert match
    return match[0]


def _read(file: BinaryIO, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)


def _quote(token: bytes) -> str:
    names = {b"": "the end of the output", b"\n": "the end of the line", b" ": "a space"}
    if token in names:
        return names[token]
    text = token[:LONGEST_QUOTE].decode(errors="backslashreplace")
    text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return f"'{text}'" + ("..." if len(token) > LONGEST_QUOTE else "")
