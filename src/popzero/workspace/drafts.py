"""Writing a new problem into the workspace: all of it, or nothing."""

import shutil
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from popzero import files
from popzero.errors import UserError
from popzero.workspace.names import is_taken
from popzero.workspace.problems import Folders, read_problem
from popzero.workspace.root import Workspace
from popzero.workspace.settings import FORMAT, Settings

Content = bytes | Path  # the bytes themselves, or a file to copy
_GUIDE = """\
# Keys include: time_limit = 2, memory_limit = 256, tolerance = 1e-6, reference = "brute.py".
# Programs in this folder, each optional; exit 0 accepts, and sys.exit("why") rejects:
#   check.py INPUT OUTPUT ANSWER   judges an output, when several answers are right
#   interact.py INPUT              talks to the solution on stdin and stdout
#   validate.py < INPUT            says whether an input is legal
#   generate.py SEED SIZE          prints a random input, for `stress`

"""


@dataclass(frozen=True)
class Pair:
    input: Content
    answer: Content | None


@dataclass(frozen=True)
class Draft:
    """A problem that is not on disk yet."""

    name: str
    settings: Settings = field(default_factory=dict)  # keys of problem.toml; None is left out
    cases: Mapping[str, Pair] = field(default_factory=dict)
    extras: Mapping[str, Content] = field(default_factory=dict)  # other files beside the cases
    solutions: Mapping[str, Content] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()  # kept as comments in problem.toml


def write_problem(workspace: Workspace, draft: Draft) -> None:
    home = workspace.cases / draft.name
    if is_taken(workspace, draft.name):
        raise UserError(f"the problem {draft.name} exists already; choose another name")
    with (
        files.staged(workspace.solutions / draft.name) as solutions,
        files.staged(home) as cases,
    ):
        _write_folder(solutions, draft.solutions)
        _write_folder(cases, {**draft.extras, **_case_files(draft), "problem.toml": _toml(draft)})
        try:
            _read_back(workspace, draft, Folders(draft.name, cases, cases, solutions))
        except UserError as error:
            cause = str(error).replace(files.shown(cases), draft.name)
            raise UserError(f"{cause}; nothing was written") from None


def _case_files(draft: Draft) -> dict[str, Content]:
    inputs = {f"{name}.in": pair.input for name, pair in draft.cases.items()}
    answers = {f"{name}.out": pair.answer for name, pair in draft.cases.items()}
    return inputs | {name: answer for name, answer in answers.items() if answer is not None}


def _toml(draft: Draft) -> bytes:
    import tomlkit

    document = tomlkit.document()
    for warning in draft.warnings:
        for line in textwrap.wrap(one_line(warning), 96, subsequent_indent="  "):
            document.add(tomlkit.comment(line))
    stated = {key: value for key, value in draft.settings.items() if value not in (None, "", {})}
    document.update({"format": FORMAT, **stated})
    guide = "" if "convention" in stated else _GUIDE
    return (guide + tomlkit.dumps(document)).encode(errors="replace")


def one_line(text: str) -> str:
    """Text from outside, fit for a settings file or a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _write_folder(folder: Path, contents: Mapping[str, Content]) -> None:
    folder.mkdir()
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, folder / name)
        else:
            (folder / name).write_bytes(content)


def _read_back(workspace: Workspace, draft: Draft, folders: Folders) -> None:
    """A problem that `run` would refuse, or would read otherwise, must not be left behind."""
    problem = read_problem(workspace, folders, {}).problem
    if strays := {case.name for case in problem.cases} ^ set(draft.cases):
        raise UserError(f"{draft.name}: the case {min(strays)} would be misread; rename it")
