"""C and C++: each #include of a local header is replaced by that header.

No condition is evaluated, since the judge's macros differ from ours. A guarded header is left
out only where it is sure to have been read: after a copy in the same branch or an enclosing one.
"""

import codecs
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from popzero.bundle import Bundle, BundlePlan
from popzero.bundle.c_small import compact, without_dead_branches
from popzero.bundle.c_source import NEXT_BRANCH, OPENS_BRANCH, Directive, directives_of, guard_of
from popzero.bundle.c_unused import unused_includes
from popzero.errors import UserError
from popzero.files import shown
from popzero.languages.dependencies import include_folders
from popzero.languages.table import Language

_HEADER = re.compile(r'"([^"]+)"|<([^>]+)>')
_HAS_INCLUDE = re.compile(rf"__has_include\s*\(\s*(?:{_HEADER.pattern})\s*\)")


def bundle_c(
    path: Path,
    language: Language,
    libraries: Sequence[Path],
    plan: BundlePlan,
    drops_unused: bool = True,
) -> Bundle:
    includes = [f"-I{folder}" for folder in libraries]
    argv = [
        one for word in language.compile for one in (includes if word == "{includes}" else [word])
    ]
    folders = include_folders(argv), include_folders(argv, ("-I", "-isystem", "-idirafter"))
    inliner = _Inliner(*folders, plan._replace(is_small=False), {})
    content = inliner.expand(path, ())
    if plan.is_small:
        texts = {file: file.read_bytes() for file in inliner.includes}
        unused = unused_includes(texts, inliner.includes) if drops_unused else {}
        inliner = _Inliner(*folders, _without_own_macros(plan, texts.values()), unused)
        content = inliner.expand(path, ())
    elif not inliner.inlined:
        content = path.read_bytes()
    inlined, warnings = dict.fromkeys(inliner.inlined), dict.fromkeys(inliner.warnings)
    return Bundle(content, language, tuple(inlined), tuple(warnings), tuple(inliner.left_in))


def _without_own_macros(plan: BundlePlan, texts: Iterable[bytes]) -> BundlePlan:
    """If the program sets a macro itself, the judge's flags do not decide its value."""
    lines = (line for text in texts for line in directives_of(text))
    own = {line.macro for line in lines if line.name in ("define", "undef")}
    defined, undefined = {*plan.defined} - own, {*plan.undefined} - own
    return plan._replace(defined=tuple(defined), undefined=tuple(undefined))


class _Inliner:
    def __init__(
        self,
        quoted: list[Path],
        bracketed: list[Path],
        plan: BundlePlan,
        unused: Mapping[Path, bytes],
    ) -> None:
        self.inlined: list[Path] = []
        self.warnings: list[str] = []
        self.left_in: set[Path] = set()
        self.includes: dict[Path, set[Path]] = {}  # the local headers that each file names
        self._plan, self._unused = plan, unused
        self._quoted, self._bracketed = quoted, bracketed  # the folders for each kind of name
        self._branches: list[set[Path]] = [set()]  # the guarded headers read in each open branch
        self._once: dict[Path, bytes] = {}  # the macro that stands in for each #pragma once
        self._definers: dict[str, set[Path]] = {}

    def expand(self, path: Path, includers: tuple[Path, ...]) -> bytes:
        real = path.resolve()
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        self.includes.setdefault(real, set())
        if self._plan.is_small:
            text = without_dead_branches(text, self._plan.defined, self._plan.undefined)
            text = compact(text) if includers else text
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
        if name.partition("/")[0] in self._plan.provided:
            self.left_in.add(header.parents[name.count("/")])
            return None
        self.includes[file.resolve()].add(header.resolve())
        if header.resolve() in self._unused:
            return self._unused[header.resolve()]
        if any(header.resolve() in read for read in self._branches):
            return b"" if self._plan.is_small else f"// {name} is above".encode()
        self.inlined.append(header.resolve())
        body = _ended(self.expand(header, chain))
        if self._plan.is_small and len(chain) > 1:
            return body.rstrip(b"\n") if not body.rstrip().endswith(b"\\") else body
        return f"// ---- {name} ----\n".encode() + body + f"// ---- end of {name} ----".encode()

    def _find(self, named: re.Match[str], includer: Path) -> Path | None:
        quoted, bracketed = named.groups()
        folders = [includer.parent, *self._quoted] if quoted else self._bracketed
        return next(filter(os.path.isfile, (one / (quoted or bracketed) for one in folders)), None)


def _ended(text: bytes) -> bytes:
    """So that the next line stands alone, even after a backslash."""
    text = text if text.endswith(b"\n") else text + b"\n"
    return text + b"\n" if text.rstrip(b"\r\n").endswith(b"\\") else text
