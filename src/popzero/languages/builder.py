"""Compiling each program once. The result is cached by its sources, flags and compiler."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from popzero import files
from popzero.errors import JudgeError, UserError, suggest
from popzero.languages import sources
from popzero.languages.program import CompileError, Program, last_line, sizes, stderr_of
from popzero.languages.table import EXECUTABLE, Language, expand
from popzero.languages.toolchain import (
    PYTHON_SCRIPTS,
    TOOL_LIMITS,
    Toolchain,
    find_python,
    identity,
    locate,
    run_tool,
)
from popzero.once import Once
from popzero.process.runner import Runner, RunRequest

_BINARY = "main.exe" if sys.platform == "win32" else "main"


class Builder:
    """Shared by all workers. It looks at each file once, so make a new one after an edit."""

    def __init__(self, toolchain: Toolchain) -> None:
        self.toolchain = toolchain
        self._programs: Once[Program] = Once()
        self._facts: Once[str] = Once()

    def build(
        self, path: Path, runner: Runner, python: str | None = None, debug: bool = False
    ) -> Program:
        """Raises CompileError if the source is at fault, and JudgeError if the toolchain is."""

        def build() -> Program:
            return self._build(path, runner, python, debug)._replace(is_debug=debug)

        return self._programs.get((path, python, debug), build)

    def self_test(
        self, language: Language, runner: Runner, python: str | None = None
    ) -> RunRequest:
        """Raises JudgeError unless a known good program builds and runs. Returns how to run it."""
        source = runner.empty_folder("self_test_source") / f"sum{language.suffixes[0]}"
        source.write_text(language.self_test + "\n", encoding="utf-8")
        numbers = source.with_name("numbers.txt")
        numbers.write_bytes(b"19 23\n")
        broken = f"the {language.name} toolchain fails on a correct program"
        try:
            program = self._compile(source, language, [source], runner, python, cached=False)
        except CompileError as error:
            raise JudgeError(f"{broken}: {error.summary}") from None
        request = program.request(runner, "self_test", TOOL_LIMITS, stdin=numbers)
        if not runner.run(request).succeeded or files.head(request.stdout, 100).split() != [b"42"]:
            raise JudgeError(f"{broken}: {last_line(stderr_of(request)) or 'wrong output'}")
        return request

    def _build(self, path: Path, runner: Runner, python: str | None, debug: bool) -> Program:
        if (path / "run").is_file() or (path / "build").is_file():
            return self._build_by_script(path, runner)
        language, members = sources.identify(path, self.toolchain.languages)
        if debug:
            language = language._replace(compile=language.compile + language.debug)
        try:
            return self._compile(path, language, members, runner, python, cached=True)
        except CompileError:
            if language.self_test:  # a broken compiler or a bad flag is not the source's fault
                self.self_test(language, runner, python)
            raise

    def _compile(
        self,
        path: Path,
        language: Language,
        members: list[Path],
        runner: Runner,
        python: str | None,
        cached: bool,
    ) -> Program:
        values = self._values(members, language, runner, python)
        digest = self._digest(members, language)
        if language.compile:
            home = self.toolchain.cache / "build" if cached else runner.empty_folder("self_build")
            compiler = self._compiler(language, values, runner)
            folder = home / files.fingerprint(digest, language.compile, compiler)

            def make(temporary: Path) -> None:
                temporary.mkdir()
                _run_compiler(path, language, members, values | _places(temporary), runner)
                if self._digest(members, language) != digest:
                    raise JudgeError(f"{files.shown(path)} changed while compiling; run again")

            _make_once(folder, make)
            values |= _places(folder)
        first, *rest = language.run
        if "{" not in first:
            first = locate(first, language)
        return Program(path, language, (first, *rest), values, digest)

    def _values(
        self, members: list[Path], language: Language, runner: Runner, python: str | None
    ) -> dict[str, str | list[str]]:
        libraries = () if members[0] == self.toolchain.alone else self.toolchain.libraries
        values: dict[str, str | list[str]] = {
            "source": str(members[0]),
            "sources": [str(member) for member in members],
            "includes": [f"-I{folder}" for folder in libraries],
            "folders": os.pathsep.join(map(str, (members[0].parent, *libraries))),
            "main": members[0].stem,
            "guest": str(PYTHON_SCRIPTS),
            **sizes(TOOL_LIMITS),
            **_places(members[0].parent),
        }
        if members[0].suffix == ".java":
            from popzero.languages import java

            values["main"] = java.main_class(members)
        if "{python}" in " ".join(language.compile + language.run):
            values["python"] = self._facts.get(python, lambda: find_python(python, runner))
        return values

    def _digest(self, members: list[Path], language: Language) -> str:
        flags = " ".join(language.compile).replace("-I ", "-I").split()
        searched = [Path(flag[2:]) for flag in flags if flag.startswith("-I") and flag != "-I"]
        folders = [members[0].parent, *self.toolchain.libraries, *searched]
        found = sources.with_imports(members, language, folders)
        return files.fingerprint([(path.name, files.sha256(path)) for path in found])

    def _compiler(
        self, language: Language, values: dict[str, str | list[str]], runner: Runner
    ) -> object:
        def ask_version() -> str:
            argv = [locate(language.version[0], language), *language.version[1:]]
            return repr(run_tool(argv, Path.cwd(), runner)[1])

        executable = locate(expand(language.compile, values)[0], language)
        version = self._facts.get(language.version, ask_version) if language.version else ""
        return identity(executable), version

    def _build_by_script(self, path: Path, runner: Runner) -> Program:
        """A Kattis folder: `build` runs in a copy of it, and then `run` is the program."""
        members = sources.files_under(path)
        digest = files.fingerprint(
            [(file.relative_to(path), files.sha256(file)) for file in members]
        )

        def make(temporary: Path) -> None:
            shutil.copytree(path, temporary, copy_function=shutil.copyfile)
            temporary.chmod(0o755)
            if (temporary / "build").is_file():
                (temporary / "build").chmod(0o755)  # archives lose this bit
                result, message = run_tool([str(temporary / "build")], temporary, runner)
                if not result.succeeded:
                    raise CompileError(path, message)
            if not (temporary / "run").is_file():
                raise JudgeError(f"{files.shown(path)}: its build script made no file named run")
            (temporary / "run").chmod(0o755)

        folder = self.toolchain.cache / "build" / digest
        _make_once(folder, make)
        return Program(path, EXECUTABLE, EXECUTABLE.run, {"source": str(folder / "run")}, digest)


def _run_compiler(
    path: Path,
    language: Language,
    members: list[Path],
    values: dict[str, str | list[str]],
    runner: Runner,
) -> None:
    renamed = None
    if members == [path] and path.suffix == ".java":
        from popzero.languages import java

        renamed = runner.empty_folder("java") / java.file_name(path)
        renamed.write_bytes(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        values = values | {"source": str(renamed), "sources": [str(renamed)]}
    compiler, *arguments = expand(language.compile, values)
    argv = [locate(compiler, language), *arguments]
    result, message = run_tool(argv, runner.empty_folder("compiler"), runner)
    if not result.succeeded:
        message = message.replace(bytes(renamed or path), os.fsencode(files.shown(path)))
        raise CompileError(path, message or result.describe(TOOL_LIMITS).encode())


def _places(folder: Path) -> dict[str, str | list[str]]:
    return {"build": str(folder), "binary": str(folder / _BINARY)}


def _make_once(folder: Path, make: Callable[[Path], None]) -> None:
    """The folder appears whole or not at all, even when several judges race to make it."""
    if folder.is_dir():
        return
    try:
        with files.staged(folder) as temporary:
            make(temporary)
    except OSError:
        if not folder.is_dir():
            raise


def test_languages(
    toolchain: Toolchain, names: Sequence[str], python: str | None
) -> Iterator[tuple[Language, str]]:
    """Each language that is named, or else every one, with its fault. That is empty if it works."""
    known = {language.name: language for language in toolchain.languages}
    for name in names:
        if name not in known:
            raise UserError(f"no language '{name}'; {suggest(name, known)}")
    with Runner() as runner:
        for language in (known[name] for name in names or known):
            try:
                if language.self_test:
                    Builder(toolchain).self_test(language, runner, python)
            except UserError as error:
                yield language, str(error)
            else:
                yield language, ""
