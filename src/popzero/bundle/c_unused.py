"""Finding the C and C++ headers that a solution includes and does not use.

A header is unused if nothing mentions a name that it declares. A header that can matter without
being named, through an operator, a global object or a macro such as NDEBUG, always counts as used.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from popzero.bundle.c_source import TOKEN, directives_of, guard_of, without_comments

_WORD = re.compile(rb"[A-Za-z_]\w*")
_DECLARED = re.compile(rb"([A-Za-z_]\w*)\s*(?:final\s*)?(?:[(={;\[]|:(?!:))")
_KEYWORDS = {b"struct", b"class", b"template", b"typename", b"decltype"}
_PARAMETERS = re.compile(rb"template\s*<[^{}]*?>\s*(?=struct|class|using)|\([^()]*\)")
_NAMESPACE = re.compile(rb"\s*(inline\s+)?namespace[\w\s:]*")
_TYPE = re.compile(rb"\b(struct|class|union|enum)\s+[\w:]*\s*(final\s*)?(:[^{}]*)?\{\}$")
_FUNCTION = re.compile(rb"[^=]*\)[^=]*\{\}")
_RUNS_NOTHING = re.compile(
    rb"\b(struct|class|union|enum|using|typedef|template|constexpr|static_assert)\b"
)
_WORKS_UNNAMED = re.compile(
    rb"""\boperator\b | __attribute__ | using\s+namespace | \benum\b
      | template\s*<\s*> | \b(struct|class)\s+[\w:]+\s*<  # a specialisation
      | \}\s*\w                                           # an object, after its type
      | \b(struct|class|union)\s+[\w:]+[\s*&]+(?!final\b)\w+\s*[;=(\[{]  # or `struct Type name`""",
    re.VERBOSE,
)
_STEERS_THE_STANDARD_HEADERS = re.compile(r"NDEBUG|_(GLIBCXX|LIBCPP|USE)_\w+|_\w+_SOURCE")


def unused_includes(
    texts: Mapping[Path, bytes], includes: Mapping[Path, set[Path]]
) -> dict[Path, bytes]:
    """Each unused header, with the lines that take its place. The first text is the solution."""
    used = _named_by_used_code(texts)
    while more := {path for path, inner in includes.items() if inner & used} - used:
        used |= more

    def system_includes(path: Path, above: frozenset[Path]) -> set[str]:
        """The solution may rely on the standard headers that this one brought."""
        local = {f"<{one.name}>" for one in includes[path]}
        names = {one.argument for one in directives_of(texts[path]) if one.name == "include"}
        own = {f"#include {name}" for name in names - local if re.fullmatch(r"<[a-z_]+>", name)}
        return own.union(*(system_includes(one, above | {path}) for one in includes[path] - above))

    return {
        path: "\n".join(sorted(system_includes(path, frozenset()))).encode()
        for path in texts.keys() - used
    }


def _named_by_used_code(texts: Mapping[Path, bytes]) -> set[Path]:
    declared = {path: _declared_in(text) for path, text in texts.items()}
    used, words = set[Path](), set[bytes]()
    found = {next(iter(texts)), *(path for path, names in declared.items() if names is None)}
    while found:
        used |= found
        for path in found:
            code = re.sub(rb"(?m)^[ \t]*#[ \t]*include.*", b"", without_comments(texts[path]))
            words.update(_WORD.findall(code))
        found = {path for path, names in declared.items() if names and names & words} - used
    return used


def _declared_in(text: bytes) -> set[bytes] | None:
    """The names that it declares outside any class. None if it may matter whatever is named."""
    directives = directives_of(text)
    guard, names = guard_of(text, directives), set[bytes]()
    for line in directives:
        if line.name == "undef" or (line.name == "pragma" and not line.is_once):
            return None
        if line.name == "define" and _STEERS_THE_STANDARD_HEADERS.fullmatch(line.macro):
            return None
        if line.name == "define" and line.macro != guard:
            names.add(line.macro.encode())
    for statement in _top_statements(text):
        runs_nothing = _RUNS_NOTHING.search(statement) or _FUNCTION.fullmatch(statement)
        if not runs_nothing or _WORKS_UNNAMED.search(statement):
            return None
        names.update(_DECLARED.findall(_PARAMETERS.sub(b"(", statement)))
    return names - _KEYWORDS


def _top_statements(text: bytes) -> Iterator[bytes]:
    """Those in namespaces too. What is between a statement's braces is left out."""
    code = re.sub(rb"(?m)^[ \t]*#.*", b"", without_comments(text))
    code = TOKEN.sub(lambda token: b"0" if token[0][:1] in b"\"'" else token[0], code)
    statement, depth = b"", 0
    for piece in re.findall(rb"[{};]|[^{};]+", code):
        if not depth and (piece == b"}" or (piece == b"{" and _NAMESPACE.fullmatch(statement))):
            statement = b""
            continue
        depth -= piece == b"}"
        statement += b"" if depth else piece
        depth += piece == b"{"
        ends_a_function = piece == b"}" and b")" in statement and not _TYPE.search(statement)
        if not depth and (piece == b";" or ends_a_function):
            if statement.strip(b"; \t\r\n"):
                yield statement.strip()
            statement = b""
