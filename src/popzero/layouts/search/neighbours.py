"""The files beside a solution that judging it needs: the problem's programs, and data."""

import re
from functools import lru_cache
from pathlib import Path

from popzero.layouts import pairing
from popzero.layouts.description import Description
from popzero.layouts.search import roles
from popzero.layouts.search.folder import Folder
from popzero.model import PROGRAM_NAMES

_QUOTED = re.compile(r"""["'](?:\./)?([\w .-]{1,100})["']""")
# A script named check.py that takes no files is somebody's own test loop.
_TAKES_FILES = re.compile(
    r"register(TestlibCmd|Interaction)|arg[vs]\s*\[\s*[23]\s*\]|arg[vs]\s*\[\s*1\s*:|\$\{?3"
)


def with_programs(found: Description, folder: Folder, stem: str) -> Description:
    """Add a checker, interactor or generator from beside the solutions, if it looks like one."""
    if found.folder == folder.path and "problem.toml" in folder.files:
        return found
    if found.folder == folder.path:
        found = found._replace(finds_programs=False)
    home = folder.at(found.folder)
    if home is not folder and (home.sources or "problem.toml" in home.files):
        return found
    settings, tools = dict(found.settings), _tools_in(folder)
    for role in ("checker", "interactor", "generator"):
        names = [name for name in tools if roles.stem_of(name) in PROGRAM_NAMES[role]]
        own = [
            name
            for name in tools
            if roles.stem_of(name).removeprefix(f"{stem}_") in PROGRAM_NAMES[role]
            and name not in names
        ]
        if own and (role == "generator" or _TAKES_FILES.search(folder.text(own[0]))):
            settings[role] = str(folder.path / own[0])  # a_checker.py is for a.py alone
        elif role == "generator":
            settings |= {role: str(folder.path / names[0])} if len(names) == 1 else {}
        elif (
            len(names) == 1
            and roles.is_one_problem(folder)
            and _TAKES_FILES.search(folder.text(names[0]))
        ):
            settings.setdefault(role, str(folder.path / names[0]))
        elif names:
            found = found.warned(f"{names[0]} is not used as the {role}; to use it, give --{role}")
    return found._replace(settings=settings)


@lru_cache(16)
def _tools_in(folder: Folder) -> list[str]:
    return [name for name in folder.sources if roles.role_by_name(folder, name)]


def with_named_files(found: Description, folder: Folder, sources: list[str]) -> Description:
    """Old USACO solutions open gift1.in and gift1.out, the same files that hold their case."""
    beside = [pair.input for pair in found.cases.values() if isinstance(pair.input, Path)]
    inputs = {
        path.name for path in beside if path.parent == folder.path and not path.stem.isdigit()
    }
    if not inputs:
        return found
    quoted = {name for source in sources for name in _QUOTED.findall(folder.text(source))}
    quoted |= {name + end for name in quoted for end in quoted & {".in", ".out"}}  # setIO("gift1")
    if not (opened := sorted(inputs & quoted)):
        return found
    groups = pairing.group(quoted).values()
    case = next((one for one in groups if opened[0] in (member.path for member in one)), [])
    written = [member.path for member in case if not member.is_input]
    settings = {"input_file": opened[0], "output_file": written[0] if written else None}
    data = quoted.intersection(folder.files).difference(
        folder.sources, *folder.cases.values(), written
    )
    return found._replace(
        settings={**settings, **found.settings},
        data_files=tuple(folder.path / name for name in sorted(data)),
        files_are_optional=True,
    )


def all_open_the_input(found: Description, folder: Folder) -> bool:
    """Whether all the solutions open the same input file. If so, they solve one problem."""
    solutions = roles.solutions_in(folder)
    names = {with_named_files(found, folder, [one]).settings.get("input_file") for one in solutions}
    return len(names) == 1 and not names & {None, "input.txt", "in.txt"}


def case_opened_by(folder: Folder, source: str) -> str:
    """The case beside the source whose input file the source names. Empty if none."""
    quoted = _QUOTED.findall(folder.text(source)) if folder.cases else []
    names = (name.casefold().removesuffix(".in") for name in quoted if name.endswith(".in"))
    return next((name for name in names if name in folder.cases), "")
