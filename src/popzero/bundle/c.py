"""C and C++: each #include of a local header is replaced by that header.

No condition is evaluated, since the judge's macros differ from ours. A guarded header is left
out only where it is sure to have been read: after a copy in the same branch or an enclosing one.
"""

import codecs
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from popzero.bundle import Bundle
from popzero.errors import UserError
from popzero.files import shown
from popzero.languages.dependencies import include_folders
from popzero.languages.table import Language

_HEADER = re.compile(r'"([^"]+)"|<([^>]+)>')
_HAS_INCLUDE = re.compile(rf"__has_include\s*\(\s*(?:{_HEADER.pattern})\s*\)")
_TOKEN = re.compile(
    rb"""(?P<hidden>
          //(?:\\\r?\n|[^\n])* | /\*.*?\*/ | \\\r?\n
        | (?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)" )
      | \d(?:'?[\w.])*          # a number: its digit separators open no character literal
      | \w+
      | "(?:\\\r?\n|\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'""",
    re.DOTALL | re.VERBOSE,
)
_DIRECTIVE = re.compile(rb"^[ \t\f]*(#[ \t]*(\w+)([^\n]*))", re.MULTILINE)
_NOT_DEFINED = re.compile(r"ifndef (\w+)|if !\s*defined\s*\(?\s*(\w+)\s*\)?")

OPENS_BRANCH = ("if", "ifdef", "ifndef")
NEXT_BRANCH = ("else", "elif", "elifdef", "elifndef")


class Directive(NamedTuple):
    name: str
    argument: str
    start: int
    end: int

    @property
    def macro(self) -> str:
        return re.split(r"\W", self.argument)[0]

    @property
    def is_once(self) -> bool:
        return (self.name, self.argument) == ("pragma", "once")


def without_comments(text: bytes) -> bytes:
    """Comments, raw strings and line splices become spaces, so every offset stays the same."""
    return _TOKEN.sub(lambda token: b" " * len(token[0]) if token["hidden"] else token[0], text)


def directives_of(text: bytes) -> list[Directive]:
    return [
        Directive(line[2].decode(), line[3].decode(errors="replace").strip(), *line.span(1))
        for line in _DIRECTIVE.finditer(without_comments(text))
    ]


def guard_of(text: bytes, directives: list[Directive]) -> str | None:
    """The macro of an #ifndef, #define and #endif that enclose the whole file."""
    inner = [directive for directive in directives if not directive.is_once]
    test = _NOT_DEFINED.fullmatch(f"{inner[0].name} {inner[0].argument}") if inner[2:] else None
    if not test or (inner[1].name, inner[1].macro) != ("define", test[1] or test[2]):
        return None
    depth = 0
    for directive in inner[:-1]:
        depth += (directive.name in OPENS_BRANCH) - (directive.name == "endif")
        if depth == 0 or (depth == 1 and directive.name in NEXT_BRANCH):
            return None
    code = without_comments(text)
    outside = _DIRECTIVE.sub(b"", code[: inner[0].start] + b"\n" + code[inner[-1].end :])
    return inner[1].macro if inner[-1].name == "endif" and not outside.strip() else None


def bundle_c(path: Path, language: Language, libraries: Sequence[Path]) -> Bundle:
    includes = [f"-I{folder}" for folder in libraries]
    argv = [
        one for word in language.compile for one in (includes if word == "{includes}" else [word])
    ]
    bracketed = include_folders(argv, ("-I", "-isystem", "-idirafter"))
    inliner = _Inliner(include_folders(argv), bracketed)
    content = inliner.expand(path, ())
    inlined = tuple(dict.fromkeys(inliner.inlined))
    warnings = tuple(dict.fromkeys(inliner.warnings))
    return Bundle(content if inlined else path.read_bytes(), language, inlined, warnings)


class _Inliner:
    def __init__(self, quoted: list[Path], bracketed: list[Path]) -> None:
        self.inlined: list[Path] = []
        self.warnings: list[str] = []
        self._quoted, self._bracketed = quoted, bracketed  # the folders for each kind of name
        self._branches: list[set[Path]] = [set()]  # the guarded headers read in each open branch
        self._once: dict[Path, bytes] = {}  # the macro that stands in for each #pragma once
        self._definers: dict[str, set[Path]] = {}

    def expand(self, path: Path, includers: tuple[Path, ...]) -> bytes:
        real = path.resolve()
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        directives = directives_of(text)
        guard, once = guard_of(text, directives), any(one.is_once for one in directives)
        if guard or once:
            self._branches[-1].add(real)
        elif includers.count(real) > 1:
            raise UserError(f"{shown(path)} includes itself without end; add #pragma once to it")
        if guard and self._definers.get(guard, set()) <= {real}:
            # Its own guard is no branch: what it includes has been read, now or earlier.
            enclosed = [one for one in directives if not one.is_once][1:-1]
            directives = [one for one in directives if one.is_once or one in enclosed]
        pieces, done = [], 0
        for directive in directives:
            self._note(directive, real)
            replacement = self._replacement(directive, path, (*includers, real))
            if replacement is not None:
                pieces += [text[done : directive.start], replacement]
                done = directive.end
        body = b"".join([*pieces, text[done:]])
        if not once:
            return body
        macro = self._once.setdefault(real, b"POPZERO_ONCE_%d" % (len(self._once) + 1))
        return b"#ifndef %s\n#define %s\n%s#endif\n" % (macro, macro, _ended(body))

    def _note(self, directive: Directive, file: Path) -> None:
        if directive.name in (*NEXT_BRANCH, "endif") and len(self._branches) > 1:
            self._branches.pop()
        if directive.name in (*OPENS_BRANCH, *NEXT_BRANCH):
            self._branches.append(set())
        elif directive.name == "define":
            self._definers.setdefault(directive.macro, set()).add(file)
        elif directive.name == "undef":  # it may be a guard, undone so as to read a header again
            reopened = self._definers.get(directive.macro, set()) - {file} - set(self._once)
            self._branches = [read - reopened for read in self._branches]

    def _replacement(self, line: Directive, file: Path, chain: tuple[Path, ...]) -> bytes | None:
        """None for a line that stays."""
        if line.is_once:
            return b""
        if line.name in ("if", "elif"):  # on the judge, a local header would not be found
            test = _HAS_INCLUDE.sub(
                lambda named: "1" if self._find(named, file) else named[0], line.argument
            )
            return None if test == line.argument else f"#{line.name} {test}".encode()
        if line.name != "include":
            return None
        named = _HEADER.match(line.argument)
        if not named:
            self.warnings.append(f"{shown(file)}: cannot follow #include {line.argument}")
            return None
        name, header = named[1] or named[2], self._find(named, file)
        if header is None:
            return None
        if any(header.resolve() in read for read in self._branches):
            return f"// {name} is above".encode()
        self.inlined.append(header.resolve())
        body = _ended(self.expand(header, chain))
        return f"// ---- {name} ----\n".encode() + body + f"// ---- end of {name} ----".encode()

    def _find(self, named: re.Match[str], includer: Path) -> Path | None:
        quoted, bracketed = named.groups()
        folders = [includer.parent, *self._quoted] if quoted else self._bracketed
        return next(filter(os.path.isfile, (one / (quoted or bracketed) for one in folders)), None)


def _ended(text: bytes) -> bytes:
    """So that the next line stands alone, even after a backslash."""
    text = text if text.endswith(b"\n") else text + b"\n"
    return text + b"\n" if text.rstrip(b"\r\n").endswith(b"\\") else text
