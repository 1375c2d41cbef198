"""Making C and C++ smaller without changing what it does."""

import re
from collections.abc import Collection, Iterator

from popzero.bundle import is_notice
from popzero.bundle.c_source import NEXT_BRANCH, OPENS_BRANCH, TOKEN, Directive, directives_of

_TERM = re.compile(r"(!?)\s*(?:defined\s*\(\s*(\w+)\s*\)|defined\s+(\w+)|(\w+))")
_SPLICE_IN_A_TOKEN = re.compile(rb"\S\\\r?\n\S")


def compact(text: bytes) -> bytes:
    """Without comments, blank lines and indentation. Literals and licence notices stay whole."""
    kept: list[bytes] = []  # a zero byte holds the place of each, while the spacing is removed
    end_of_notice = None

    def set_aside(token: re.Match[bytes]) -> bytes:
        nonlocal end_of_notice
        if token[0].startswith(b"/"):
            # A notice in // comments goes on for several lines.
            goes_on = end_of_notice and text[end_of_notice : token.start()].strip(b" \t") == b"\n"
            if not (goes_on or is_notice(token[0].decode(errors="replace"))):
                return b" "
            end_of_notice = token.end() if token[0].startswith(b"//") else None
        elif not re.search(rb"\s", token[0]):
            return token[0]
        kept.append(token[0])
        return b"\0"

    outline = TOKEN.sub(lambda token: token[0] if token[0].startswith(b"\\") else b"x", text)
    if b"\0" in text or _SPLICE_IN_A_TOKEN.search(outline):
        return text
    lines = re.sub(rb"[ \t]+", b" ", TOKEN.sub(set_aside, text)).split(b"\n")
    pieces = b"".join(line.strip() + b"\n" for line in lines if line.strip()).split(b"\0")
    return b"".join(piece + token for piece, token in zip(pieces, [*kept, b""], strict=True))


def without_dead_branches(
    text: bytes, defined: Collection[str], undefined: Collection[str]
) -> bytes:
    """Settle each #ifdef of a macro that is known to be defined, or not, on the judge."""
    while (settled := _settle_first(text, defined, undefined)) is not None:
        text = settled
    return text


def _settle_first(
    text: bytes, defined: Collection[str], undefined: Collection[str]
) -> bytes | None:
    directives = directives_of(text)
    for index, line in enumerate(directives):
        if (is_true := _truth_of(line, defined, undefined)) is None:
            continue
        rest = list(_rest_of_condition(directives[index + 1 :]))
        if [one.name for one in rest] in (["endif"], ["else", "endif"]):
            opening, closing = (line, rest[0]) if is_true else (rest[0], rest[-1])
            branch = text[opening.end : closing.start].strip(b"\r\n")
            ending = b"\n" if branch.rstrip().endswith(b"\\") else b""
            return text[: line.start] + branch + ending + text[rest[-1].end :]
    return None


def _truth_of(line: Directive, defined: Collection[str], undefined: Collection[str]) -> bool | None:
    """None if that is not known. It reads terms that are joined by && and ||, with no brackets."""

    def term(text: str) -> bool | None:
        found = _TERM.fullmatch(text.strip())
        macro = found and (found[2] or found[3] or found[4])
        if found and (macro in undefined or (macro in defined and not found[4])):
            return (macro in defined) != bool(found[1])
        return None

    def all_of(text: str) -> bool | None:
        terms = [term(one) for one in text.split("&&")]
        return False if False in terms else None if None in terms else True

    starts = {"if": "", "ifdef": "defined ", "ifndef": "!defined "}
    if line.name not in starts or re.search(r"[(?,]", _TERM.sub("", line.argument)):
        return None
    choices = [all_of(one) for one in (starts[line.name] + line.argument).split("||")]
    return True if True in choices else None if None in choices else False


def _rest_of_condition(later: list[Directive]) -> Iterator[Directive]:
    """The #elif, #else and #endif that belong to the #if just before these."""
    depth = 0
    for line in later:
        if not depth and line.name in (*NEXT_BRANCH, "endif"):
            yield line
        depth += (line.name in OPENS_BRANCH) - (line.name == "endif")
        if depth < 0:
            return
