"""Reading TOML that a person typed or pasted, within limits on its size and its nesting."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from popzero.core.encoding import read_text
from popzero.core.errors import UserError
from popzero.core.files import shown

LARGEST_KIB = 1024
DEEPEST = 32
MOST_DIGITS = 100
_KEY = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_DEEP_KEY = rf"(?m)(?:^|[\[{{,])[ \t]*+(?:{_KEY}[ \t]*+\.[ \t]*+){{{4 * DEEPEST}}}"
_TYPED_AS = {"\u201c\u201d\u201e\u00ab\u00bb": '"', "\u2018\u2019": "'", "\u2013\u2014\u2212": "-"}


def read_settings_text(path: Path, largest_kib: int = LARGEST_KIB, name: str = "") -> str:
    if path.stat().st_size > largest_kib << 10:
        raise UserError(
            f"{name or shown(path)}: it is larger than the limit of {largest_kib:,} KiB"
        )
    if not path.is_file():  # reading a pipe would wait for ever
        raise UserError(f"{name or shown(path)}: it is not an ordinary file")
    return read_text(path)


def parse_toml(text: str, place: str) -> dict[str, Any]:
    import tomllib

    too_deep = UserError(f"{place}: it is nested deeper than the limit of {DEEPEST} levels")
    too_long = UserError(
        f"{place}: a number in it is longer than the limit of {MOST_DIGITS} digits"
    )
    # Parsing a key with this many dots would take minutes.
    if text.count(".") > 4 * DEEPEST and re.search(_DEEP_KEY, text):
        raise too_deep
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{place}: not valid TOML: {_cause(str(error), text)}") from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise too_long from None
    level: list[object] = [document]
    for _ in range(DEEPEST + 1):
        if any(isinstance(value, int) and abs(value) >= 10**MOST_DIGITS for value in level):
            raise too_long
        level = [inner for value in level for inner in _inside(value)]
    if level:
        raise too_deep
    return document


def _inside(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def _cause(message: str, text: str) -> str:
    """Name the character, if it is one that comes with text copied from a page or a document."""
    lines = text.split("\n")
    if place := re.search(r"line (\d+), column (\d+)", message):
        number, column = int(place[1]), int(place[2])
    else:
        number, column = len(text.rstrip().split("\n")), 1
    line = lines[number - 1]
    if line.lstrip().startswith(("```", "~~~")):
        return f"line {number} is a code fence ({line.strip()[:3]}); remove it"
    # The parser stops at the character itself, or at the end of a string that it failed to close.
    unquoted = re.sub("\"[^\"]*\"|'[^']*'|#.*", "", line)
    for char in line[column - 1 : column] + unquoted[::-1]:
        if not char.isascii() or not (char.isprintable() or char == "\t"):
            if char == "\ufffd":
                return f"line {number} is not in UTF-8; save the file as UTF-8"
            plain = _plain_form(char)
            if plain or not char.isalpha():
                name = f"{unicodedata.name(char, 'control character').lower()} (U+{ord(char):04X})"
                remedy = f"type {plain} in its place" if plain else "remove it"
                return f"line {number} has a {name}; {remedy}"
    return message


def _plain_form(char: str) -> str:
    """What to type in its place. It is empty if there is no such thing."""
    if char.isspace() and not char.isascii():
        return "an ordinary space"
    for odd, plain in _TYPED_AS.items():
        if char in odd:
            return plain
    return unicodedata.normalize("NFKC", char).replace(char, "")
