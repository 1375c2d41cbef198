"""Finding the C and C++ headers that a solution includes and does not use.

A header is unused if nothing mentions a name that it declares. A header that can matter without
being named, through an operator, a global object or a macro such as NDEBUG, always counts as used.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from popzero.languages.c.source import TOKEN, directives_of, guard_of, includes_of, without_comments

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
# The language and its library find these by the types of their arguments.
_CALLED_UNNAMED = {b"begin", b"end", b"get", b"swap", b"iter_swap"}
_STEERS_THE_STANDARD_HEADERS = re.compile(r"NDEBUG|_(GLIBCXX|LIBCPP|USE)_\w+|_\w+_SOURCE")


def unused_headers(texts: Mapping[Path, bytes]) -> set[Path]:
    """The first text is the solution."""
    declared = {path: _declared_in(text) for path, text in texts.items()}
    pending = [next(iter(texts))]
    declarers: dict[bytes, list[Path]] = {}
    for path, names in declared.items():
        if names is None or names & _CALLED_UNNAMED:
            pending.append(path)
        for name in names or ():
            declarers.setdefault(name, []).append(path)
    unused = set(texts)
    while pending:
        path = pending.pop()
        if path in unused:
            unused.remove(path)
            for word in _words_in(texts[path]):
                pending += declarers.pop(word, ())
    return unused


def _words_in(text: bytes) -> list[bytes]:
    """A header's name in an #include is no use of anything."""
    code = bytearray(without_comments(text))
    for line in includes_of(text):
        code[line.start : line.end] = b" " * (line.end - line.start)
    return _WORD.findall(bytes(code))


def only_directives(text: bytes) -> bytes:
    """What stays of an unused header, because the solution may rely on what it includes."""
    code = without_comments(text)
    return b"".join(code[line.start : line.end] + b"\n" for line in directives_of(text))


def _declared_in(text: bytes) -> set[bytes] | None:
    """The names that it declares outside any class. None if it may matter whatever is named."""
    directives = directives_of(text)
    guard = guard_of(text, directives)
    names: set[bytes] = set()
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
        if piece == b"}":
            depth -= 1
        if not depth:
            statement += piece
        if piece == b"{":
            depth += 1
        ends_a_function = piece == b"}" and b")" in statement and not _TYPE.search(statement)
        if not depth and (piece == b";" or ends_a_function):
            if statement.strip(b"; \t\r\n"):
                yield statement.strip()
            statement = b""
