"""Writing a new problem into the workspace, whole or not at all, and its first solution."""

import os
import shutil
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from popzero import files
from popzero.config.settings import FORMAT
from popzero.config.workspace import Workspace
from popzero.errors import UserError, suggest
from popzero.files import shown
from popzero.languages.table import Language, language_of
from popzero.layouts import loose
from popzero.layouts.description import Content, Description, one_line
from popzero.layouts.load import find_variants, load_problem
from popzero.layouts.native import is_taken

_GUIDE = """\
# Keys include: time_limit = 2, memory_limit = 256, tolerance = 1e-6, reference = "brute.py".
# Programs in this folder, each optional; exit 0 accepts, and sys.exit("why") rejects:
#   check.py INPUT OUTPUT ANSWER   judges an output, when several answers are right
#   interact.py INPUT              talks to the solution on stdin and stdout
#   validate.py < INPUT            says whether an input is legal
#   generate.py SEED SIZE          prints a random input, for `stress`

"""


class Template(NamedTuple):
    file_name: str
    content: bytes


def new_problem(
    workspace: Workspace, name: str, url: str | None, template: Template
) -> Description | Path:
    """Returns what was written: the problem, or only a first solution for cases that were there."""
    if url or not workspace.has_problem(name):
        problem = Description(name, {"url": url}, solutions={template.file_name: template.content})
        write_problem(workspace, problem)
        return problem
    folder = workspace.solutions / name
    path = folder / template.file_name
    if find_variants(folder, workspace.toolchain.languages) or not files.create(
        path, template.content
    ):
        raise UserError(f"the problem {name} exists already, in {shown(folder)}; pick another name")
    return path


def find_template(workspace: Workspace, language: str | None = None) -> Template:
    """The user's first template in this language, or in any; failing that, a built-in one."""
    languages = workspace.toolchain.languages
    wanted = _language_named(language, workspace) if language else None
    for name in workspace.settings.get("template", ()):
        path = workspace.root / os.path.expanduser(name)
        place = f"{shown(workspace.root / 'pyproject.toml')}: template"
        if not path.is_file():
            raise UserError(f"{place}: there is no file {shown(path)}; make it, or drop the key")
        if not (written_in := language_of(path, languages)):
            raise UserError(f"{place}: {name} needs the suffix of a language, such as .py")
        if wanted in (None, written_in):
            return Template(f"main{path.suffix}", path.read_bytes())
    wanted = wanted or _language_named("python", workspace)
    built_in = Path(__file__).parent / "templates" / f"{wanted.name.replace('pypy', 'python')}.txt"
    content = built_in.read_bytes() if built_in.is_file() else b""
    return Template(f"main{wanted.suffixes[0]}", content)


def _language_named(word: str, workspace: Workspace) -> Language:
    """By its name or by a suffix, so that cpp, c++ and .cc are all understood."""
    languages = workspace.toolchain.languages
    for row in reversed(languages):
        if word.lower() == row.name or f".{word.lower().lstrip('.')}" in row.suffixes:
            return row
    raise UserError(f"no language '{word}'; {suggest(word, (row.name for row in languages))}")


def write_problem(workspace: Workspace, problem: Description) -> None:
    home = workspace.cases / problem.name
    files.clear_leftovers(workspace.cases, workspace.solutions)
    if is_taken(workspace, problem.name):
        raise UserError(f"the problem {problem.name} exists already; choose another name")
    with files.staged(workspace.solutions / problem.name) as solutions, files.staged(home) as cases:
        _write_folder(solutions, problem.solutions)
        _write_folder(cases, _problem_files(problem))
        try:
            _read_back(workspace, problem, cases, solutions)
        except UserError as error:
            cause = str(error).replace(files.shown(cases), problem.name)
            raise UserError(f"{cause}; nothing was written") from None


def _problem_files(problem: Description) -> dict[str, Content]:
    inputs = {f"{name}.in": pair.input for name, pair in problem.cases.items()}
    answers = {f"{name}.out": pair.answer for name, pair in problem.cases.items()}
    stored = inputs | {name: answer for name, answer in answers.items() if answer is not None}
    return {**problem.extras, **stored, "problem.toml": _toml(problem)}


def _toml(problem: Description) -> bytes:
    import tomlkit

    document = tomlkit.document()
    for warning in problem.warnings:
        for line in textwrap.wrap(one_line(warning), 96, subsequent_indent="  "):
            document.add(tomlkit.comment(line))
    stated = problem.stated_settings
    document.update({"format": FORMAT, **stated})
    guide = "" if "convention" in stated else _GUIDE
    return (guide + tomlkit.dumps(document)).encode(errors="replace")


def _write_folder(folder: Path, contents: Mapping[str, Content]) -> None:
    folder.mkdir()
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, folder / name)
        else:
            (folder / name).write_bytes(content)


def _read_back(workspace: Workspace, problem: Description, folder: Path, solutions: Path) -> None:
    """A problem that `run` would refuse, or would read otherwise, must not be left behind."""
    written = loose.describe(solutions, folder)._replace(name=problem.name)
    cases = load_problem(written, workspace, {}).problem.cases
    if strays := {case.name for case in cases} ^ set(problem.cases):
        raise UserError(f"{problem.name}: the case {min(strays)} would be misread; rename it")
