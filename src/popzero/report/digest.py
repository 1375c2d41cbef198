"""Cutting what programs print down to the lines that explain a failure."""

import re
from collections.abc import Sequence

_SPEAKERS = {"solution": b"solution   > ", "interactor": b"interactor < "}
_TURN_LINES = 3
_GCC_ASIDE = re.compile(rb"\S.*: note: |In file included|\s+from \S+:\d+|\S+: In ")


def compiler_lines(message: bytes) -> list[bytes]:
    """Without GCC's notes and what they quote: one wrong operator gets hundreds of them."""
    kept, in_an_aside = [], False
    for line in message.splitlines():
        if _GCC_ASIDE.match(line) or not line[:1].isspace():
            in_an_aside = bool(_GCC_ASIDE.match(line))
        if not in_an_aside:
            kept.append(line)
    return kept


def stderr_lines(stderr: bytes) -> list[bytes]:
    """Without a recursion's repeated frames, or the memory map after a sanitizer's summary."""
    if b"Sanitizer" in stderr:
        frames = re.findall(rb"(?m)^    #\d+ .*", stderr.partition(b"\n\n")[0])
        return frames[:4] + re.findall(rb"(?m)^SUMMARY: .*", stderr) or stderr.splitlines()
    return re.sub(rb"(?m)^(  File .*\n(?:    .*\n)*)\1+", rb"\1", stderr).splitlines()


def transcript_lines(turns: Sequence[tuple[str, bytes]]) -> list[bytes]:
    """Only the start of a long turn: a rejected solution may print on until it is killed."""
    lines = []
    for speaker, data in turns:
        said = data.splitlines()
        lines += [_SPEAKERS[speaker] + line for line in said[:_TURN_LINES]]
        lines += [_SPEAKERS[speaker] + b"..."] * (len(said) > _TURN_LINES)
    return lines
