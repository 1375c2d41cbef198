"""Building and running a solution here as the online judge will."""

import re
import shutil
from typing import NamedTuple

from popzero.core.model import Solution
from popzero.languages.table import BuildRules, as_run_by, is_pypy, language_of, with_rules
from popzero.languages.toolchain import Toolchain
from popzero.online.judges import codeforces
from popzero.online.table import OnlineJudge

_IN_A_NAME = re.compile(r"(?<=\+\+)\d\d\b")  # as in C++17


class Profile(NamedTuple):
    solution: Solution
    toolchain: Toolchain
    language: str  # ours, for the way in which it is tried
    judges_name: str  # the judge's name for that; empty if there is none
    standard: int  # of C++
    warnings: tuple[str, ...] = ()


def as_on(judge: OnlineJudge, solution: Solution, toolchain: Toolchain) -> Profile:
    """If the settings name a language such as C++17 or PyPy3, that is what is tried."""
    row = language_of(solution.path, toolchain.languages)
    warnings: tuple[str, ...] = ()
    if row and row.takes_python:
        solution, warnings = _on_its_python(judge, solution)
    language = as_run_by(row, solution.python).name if row else ""
    name, standard = judge.languages.get(language, ""), judge.cpp_standard
    if named := _IN_A_NAME.search(codeforces.language_name(name)):
        standard = standard or f"gnu++{named[0]}"
        name = "" if name.isdigit() else _IN_A_NAME.sub(standard[-2:], name)
    rules = BuildRules(judge.macros, standard, judge.rust_edition, judge.java_stack)
    years = re.findall(
        r"-std=\w+\+\+(\d\d)", " ".join(with_rules(row, rules).compile if row else ())
    )
    toolchain = toolchain._replace(
        languages=tuple(with_rules(other, rules) for other in toolchain.languages)
    )
    return Profile(solution, toolchain, language, name, int(years[-1]) if years else 17, warnings)


def _on_its_python(judge: OnlineJudge, solution: Solution) -> tuple[Solution, tuple[str, ...]]:
    """The user's own choice of interpreter stays, if it is of the kind that the judge has."""
    named = codeforces.language_name(judge.languages.get("python", ""))
    wanted = judge.python or ("pypy3" if is_pypy(named) else "")
    if not wanted or (solution.python and is_pypy(solution.python) == is_pypy(wanted)):
        return solution, ()
    if not shutil.which(wanted):
        return solution, (f"{judge.title} runs Python on {wanted}, which is not installed here",)
    return solution._replace(python=wanted), ()
