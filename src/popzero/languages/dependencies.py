"""What a program depends on. The toolchain is asked, and where it cannot tell, folders are watched.

Builds, generated cases, `--watch`, `--against` and bundling all use this answer.
"""

import itertools
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from popzero.core import files
from popzero.core.errors import JudgeError
from popzero.core.files import shown
from popzero.core.fingerprint import Dependencies, Paths, is_under
from popzero.languages import sources
from popzero.languages.program import last_line
from popzero.languages.reach import reach_of
from popzero.languages.table import BUILT_IN, Language, Values, expand, is_c, is_python
from popzero.languages.toolchain import PYTHON_SCRIPTS, is_wrapper, locate, run_tool, variables_of
from popzero.process.runner import Runner

_INCLUDE_FLAGS = ("-iquote", "-I", "-isystem", "-idirafter")  # in the order in which gcc searches
_INCLUDE_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH")
_SYSTEM_FOLDERS = ("/usr", "/Library", "/Applications", str(PYTHON_SCRIPTS))
_INCLUDE = re.compile(r'#\s*include\s*["<]([^">\n]+)')
_HAS_INCLUDE = re.compile(r'__has_include\w*\s*\(\s*["<]([^">\n]+)')
_SIMPLE_IMPORT = re.compile(
    r"\s*(?:from (\w+)[\w.]* import [\w ,*(]+|import ([\w ,.]+))\s*(?:#.*)?"
)
_BETWEEN_PATHS = rf"[,{os.pathsep}]|[\s;'\"]+(?=[-/])|(?<=\.\w)[\s;'\"]+|(?<=\.\w{{3}})[\s;'\"]+"
_LONGEST_SCRIPT = 1 << 16
_REPORT = "dependencies.txt"  # in the compiler's working folder


class Source(NamedTuple):
    """A program that is about to be built."""

    language: Language
    members: list[Path]  # the entry point first
    roots: Paths  # its own folder, and the libraries
    values: Values  # for the placeholders in its commands


class Question(NamedTuple):
    """How to make a compiler say what it reads, and how to read its report."""

    read: Callable[[Source, list[str], Path], Dependencies | None]
    arguments: tuple[str, ...] = ()
    environment: Mapping[str, str] = {}
    hidden: bytes = b""  # a pattern for the lines that asking adds to its messages


def question_for(language: Language, compiler: str) -> Question:
    name = os.path.basename(compiler).removesuffix(".exe")
    if name == "rustc":
        return Question(_read_rustc, (f"--emit=link,dep-info={_REPORT}",))
    if name == "javac":
        return Question(_read_javac, ("-verbose",), hidden=rb"(?m)^\[.*\]\r?\n")
    if is_c(language):
        # Variables pass through a wrapper script, and cannot upset another compiler as a flag can.
        for_clang = {"CC_PRINT_HEADERS": "1", "CC_PRINT_HEADERS_FILE": f"{_REPORT}.clang"}
        return Question(_read_gcc, environment={"SUNPRO_DEPENDENCIES": _REPORT, **for_clang})
    if name in ("go", "kotlinc", "mcs", "ghc"):
        return Question(_read_nothing_else)
    return Question(lambda *_: None)


def find_dependencies(
    source: Source, reported: Dependencies | None, runner: Runner
) -> Dependencies:
    """Add what the settings and the commands name to what the compiler reported, if it did."""
    language, members, roots, values = source
    if reported is None and is_python(language):
        reported = _trace_python(source, runner)
    compiles = any("{binary}" in word or "{build}" in word for word in language.compile)
    # A link's neighbours may be those of its target.
    everywhere = _unique(
        [*roots, *(str(one.resolve().parent) for one in members if one.is_symlink())]
    )
    found = reported or (
        Dependencies(folders=everywhere) if compiles else Dependencies(run_folders=everywhere)
    )
    own = list(members)
    has_own_pattern = all(language.imports != row.imports for row in BUILT_IN)
    if not reported or has_own_pattern or (compiles and is_wrapper(language, values)):
        folders = [*map(Path, roots), *include_folders(expand(language.compile, values))]
        own = sources.with_imports(members, language, folders)
    if not reported:
        own += _mentioned_neighbours(members[0], [members[0].suffix])
    words = [*expand(language.compile + language.run, values), *variables_of(language).values()]
    words += [_text(Path(word[1:])) for word in words if word.startswith("@")]  # files of flags
    named = list(filter(os.path.isfile, _paths_in(words)))
    if compiles and is_wrapper(language, values):  # it may add a grader that lies beside it
        wrapper = Path(locate(expand(language.compile, values)[0], language))
        named += _paths_in([_text(wrapper)[:_LONGEST_SCRIPT]], language.suffixes)
        named += map(str, _mentioned_neighbours(wrapper, language.suffixes))
    if not is_c(language):  # a folder of classes, say; gcc reports what it takes from its folders
        literal = _paths_in(language.compile + language.run)
        found = found._replace(folders=_unique([*found.folders, *filter(os.path.isdir, literal)]))
    # The tools themselves are known by their identity, which costs less than their hash.
    tools = {expand(command, values)[0] for command in (language.compile, language.run) if command}
    user, system = _split([path for path in named if path not in tools], roots)
    read = (*map(str, own), *found.files, *user)
    read = _unique(path for path in read if not is_under(path, str(values["build"])))
    return found._replace(
        files=read,
        reach=int(reach_of([*map(str, own), *found.files])),
        system_files=_unique([*found.system_files, *system]),
    )


def include_folders(argv: Sequence[str], flags: Sequence[str] = _INCLUDE_FLAGS) -> list[Path]:
    """The folders that a C compiler is told to search, by its flags and by the environment."""
    found = {flag: _values_of(flag, argv) for flag in flags}
    for variable in _INCLUDE_VARIABLES:
        kind = "-I" if variable == "CPATH" else "-isystem"
        found.get(kind, []).extend(os.environ.get(variable, "").split(os.pathsep))
    return [
        Path(folder) for folders in found.values() for folder in folders if os.path.isabs(folder)
    ]


def trace_imports(
    source: Path, python: str, roots: Paths, runner: Runner, copies: Paths = ()
) -> dict[str, Any]:
    """What python/trace_imports.py finds."""
    import json

    script, report = PYTHON_SCRIPTS / "trace_imports.py", runner.scratch / "imports.json"
    argv = [python, str(script), os.pathsep.join(roots), str(source), str(report), *copies]
    result, message = run_tool(argv, runner.empty_folder("tracer"), runner)
    if not result.succeeded:
        raise JudgeError(f"{shown(source)}: cannot follow its imports: {last_line(message)}")
    return dict(json.loads(report.read_bytes()))


def read_log(log: Path, roots: Paths, left_out: Iterable[Path]) -> Dependencies:
    """What python/launch.py saw a program read, apart from Python's own files and `left_out`."""
    entries = os.fsdecode(log.read_bytes()).split("\0")
    read, searched, imported = ([one[1:] for one in entries if one[:1] == kind] for kind in "RSI")
    # Python opens a module's byte code in place of its source.
    read = [re.sub(r"__pycache__[/\\]([^./\\]+)\.[^/\\]+\.pyc$", r"\1.py", path) for path in read]
    ours = [str(path) for folder in left_out for path in (folder, folder.resolve())]
    others = (sys.prefix, sys.base_prefix, "/dev", "/proc", "/sys", "/etc", *_SYSTEM_FOLDERS, *ours)
    own = _split(read, roots, others)[0]
    imported += [Path(path).stem for path in own if path.endswith(".py")]
    parts = (part for name in imported for part in name.split("."))
    return Dependencies(
        own, search_path=_split(searched, roots, others)[0], names=_module_files(parts)
    )


def _module_files(names: Iterable[str]) -> Paths:
    stems = (name.replace(".", "/") for name in names)
    return _unique(stem + ending for stem in stems for ending in (".py", "/__init__.py", ""))


def _read_gcc(source: Source, argv: list[str], cwd: Path) -> Dependencies | None:
    if (cwd / _REPORT).is_file():
        read = _make_prerequisites(_text(cwd / _REPORT))
    elif (clang := cwd / f"{_REPORT}.clang").is_file():
        read = [
            line.replace("\\\\", "\\").replace('\\"', '"') for line in _text(clang).splitlines()
        ]
    else:
        return None
    searched = [*source.roots, *map(str, include_folders(argv))]
    toolchain = os.path.dirname(os.path.dirname(os.path.realpath(argv[0])))
    user, system = _split(read, searched, (toolchain, *_SYSTEM_FOLDERS))
    # The report does not say how each #include was spelled, so every ending of a path counts.
    names = [name for path in user for name in _endings(path, 8)]
    names += [name for path in system for name in _endings(path, 3)]
    texts = [_text(Path(path)) for path in (*map(str, source.members), *user)]
    names += [name for text in texts for name in _HAS_INCLUDE.findall(text)]
    searched += [*map(os.path.dirname, user), "/usr/local/include"]
    # The report names neither a precompiled header nor anything that it stands in for.
    headers = [f"{name}.gch" for text in texts for name in _INCLUDE.findall(text)]
    compiled = filter(os.path.exists, (f"{one}/{name}" for one in searched for name in headers))
    linked = [
        f"lib{name}{suffix}"
        for name in _values_of("-l", argv)
        for suffix in (".a", ".so", ".dylib")
    ]
    link_path = [*_values_of("-L", argv), *os.environ.get("LIBRARY_PATH", "").split(os.pathsep)]
    link_path = list(filter(os.path.isabs, link_path))
    archives = [
        path for one in link_path for name in linked if os.path.isfile(path := f"{one}/{name}")
    ]
    return Dependencies(
        _unique([*user, *compiled, *archives]),
        system,
        search_path=_unique(searched + link_path),
        names=_unique(names + headers + linked),
    )


def _read_nothing_else(source: Source, argv: list[str], cwd: Path) -> Dependencies | None:
    """As popzero calls these compilers, they see no file of the user's but the source."""
    is_ours = any(
        source.language.compile in (row.compile, row.compile + row.debug) for row in BUILT_IN
    )
    reaches_out = re.search(r"go:embed|#\s*include|TemplateHaskell", _text(source.members[0]))
    return Dependencies() if is_ours and not reaches_out else None


def _read_rustc(source: Source, argv: list[str], cwd: Path) -> Dependencies | None:
    if not (cwd / _REPORT).is_file():
        return None
    text = _text(cwd / _REPORT)
    # Unlike gcc, rustc escapes only spaces. Each file also has a line of its own.
    read = [path.replace("\\ ", " ") for path in re.findall(r"(?m)^([^#\n].*):$", text)]
    # Module x is x.rs or x/mod.rs, and to have both is an error.
    modules = [re.sub(r"([/\\]mod)?\.rs$", "", path) for path in read if path.endswith(".rs")]
    names = [os.path.basename(path) + ending for path in modules for ending in (".rs", "/mod.rs")]
    return Dependencies(
        _unique(filter(os.path.isabs, read)),
        search_path=_unique(map(os.path.dirname, modules)),
        names=_unique(names),
        variables=_unique(re.findall(r"(?m)^# env-dep:([^=\n]+)", text)),
    )


def _read_javac(source: Source, argv: list[str], cwd: Path) -> Dependencies:
    """The words of these lines depend on the user's language, so only their shape is used."""
    text = _text(cwd.parent / "tool.err")
    loaded = re.findall(
        r"(?m)^\[[^/\\\[\n]*?((?:[A-Za-z]:)?[/\\].*?\.(?:java|class|jar))[\]()]", text
    )
    listed = re.findall(r"(?m)^\[[^/\\\n]*: (.*)\]\r?$", text)
    searched = [path for line in listed for path in line.split(",") if os.path.isabs(path)]
    # A class that is imported with * is hidden by a new one of its name in the solution's package.
    classes = [name.rpartition(".")[0] for path in loaded for name in _endings(path, 6)]
    loaded = [path for path in loaded if not is_under(path, str(cwd.parent))]  # our own copy
    jars = [path for path in searched if path.endswith(".jar")]
    return Dependencies(
        _unique([*filter(os.path.isfile, loaded), *jars]),
        search_path=_unique(filter(os.path.isdir, searched)),
        names=_unique(name + suffix for name in classes for suffix in (".java", ".class")),
    )


def _trace_python(source: Source, runner: Runner) -> Dependencies | None:
    language, members, roots, values = source
    if _uses_only_the_standard_library(_text(members[0])):
        return Dependencies()
    try:
        python = locate(expand(language.run, values)[0], language)
        found = trace_imports(members[0], python, roots, runner) if is_interpreter(python) else {}
    except JudgeError:
        return None
    if "modules" not in found:  # a module has a syntax error, which a run may never reach
        return Dependencies(folders=roots, ignored=r"(?!.*\.py$).*", run_folders=roots)

    # A package that is installed as editable may change like the user's own.
    edited = [
        path for path in found["installed"] if not re.search(r"(?i)[/\\]lib(64|_pypy)?[/\\]", path)
    ]
    unseen = [] if found["is_complete"] else [*roots, *found["folders"]]
    return Dependencies(
        _unique(path for _, path, _ in found["modules"] if path),
        _unique(found["installed"]),
        search_path=_unique(filter(os.path.isabs, found["search_path"])),
        names=_module_files(found["asked"]),
        run_folders=_unique([*unseen, *map(os.path.dirname, edited)]),
    )


def is_interpreter(command: str) -> bool:
    return bool(re.match("python|pypy", os.path.basename(command)))


def _uses_only_the_standard_library(text: str) -> bool:
    """True only where that is plain to see. It saves starting another Python."""
    for line in text.splitlines():
        if "import" in line:
            if not (match := _SIMPLE_IMPORT.fullmatch(line)):
                return False
            names = {re.split(r"\W", name.strip())[0] for name in (match[1] or match[2]).split(",")}
            if not names <= sys.stdlib_module_names:
                return False
    return not re.search(r"__file__|sys\.path|from sys import.*\bpath\b|import.*runpy", text)


def _mentioned_neighbours(script: Path, suffixes: Sequence[str]) -> list[Path]:
    """Files of these kinds that it names, as in `. ./lib.sh`."""
    text = files.head(script, 1 << 20)
    similar = (one for suffix in suffixes if suffix for one in script.parent.glob(f"*{suffix}"))
    return sorted(
        one for one in similar if re.search(rb"(?<!\w)" + re.escape(os.fsencode(one.name)), text)
    )


def _paths_in(words: Iterable[str], suffixes: tuple[str, ...] = ("",)) -> list[str]:
    """What may be an absolute path: a whole word, its end as in @FILE, or one part of a list."""
    parts = (part for word in words for part in (word, *re.split(_BETWEEN_PATHS, word)))
    found = (
        re.fullmatch(r"(?:[-@][\w.-]*=?|[\w.-]+=)?((?:[A-Za-z]:)?[/\\].*?)\*?", part, re.S)
        for part in parts
    )
    return [match[1] for match in found if match and match[1].endswith(suffixes)]


def _values_of(flag: str, argv: Sequence[str]) -> list[str]:
    """Both `-I DIR` and `-IDIR`."""
    pairs = itertools.pairwise([*argv, ""])
    return [word.removeprefix(flag) or after for word, after in pairs if word.startswith(flag)]


def _make_prerequisites(rules: str) -> list[str]:
    words = re.findall(r"(?:\\[ \t]|\S)+", re.sub(r"\\\r?\n", " ", rules))
    return [
        re.sub(r"\\([ \t#])|\$(\$)", r"\1\2", word) for word in words if not word.endswith(".o:")
    ]


def _split(
    paths: Iterable[str], own: Sequence[str], system: Sequence[str] = _SYSTEM_FOLDERS
) -> tuple[Paths, Paths]:
    """The user's files, and the toolchain's. The innermost folder that holds a file decides."""

    def is_system(path: str) -> bool:
        holding = [folder for folder in (*own, *system) if is_under(path, folder)]
        return bool(holding) and max(holding, key=len) not in own

    found = _unique(filter(os.path.isabs, paths))
    return _unique(itertools.filterfalse(is_system, found)), _unique(filter(is_system, found))


def _endings(path: str, most: int) -> list[str]:
    parts = path.replace(os.sep, "/").split("/")[1:]
    return ["/".join(parts[-count:]) for count in range(1, min(most, len(parts)) + 1)]


def _text(path: Path) -> str:
    """Decoded as file names are."""
    return (
        path.read_bytes().decode(sys.getfilesystemencoding(), "surrogateescape")
        if path.is_file()
        else ""
    )


def _unique(paths: Iterable[str]) -> Paths:
    return tuple(dict.fromkeys(paths))
