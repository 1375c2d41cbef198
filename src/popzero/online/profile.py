"""Building and running a solution here as the online judge will."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

from popzero.core.model import Solution
from popzero.languages.table import Language, is_python, language_of, takes_c_flags, with_macros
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
    language = row.name if row else ""
    warnings: tuple[str, ...] = ()
    if row and is_python(row):
        solution, warnings = _on_its_python(judge, solution)
        language = "pypy" if _is_pypy(solution.python) else language
    name, standard = judge.languages.get(language, ""), judge.cpp_standard
    if language == "cpp" and (named := _IN_A_NAME.search(codeforces.language_name(name))):
        standard = standard or f"gnu++{named[0]}"
        name = "" if name.isdigit() else _IN_A_NAME.sub(standard[-2:], name)
    rows = tuple(_changed(one, judge, standard) for one in toolchain.languages)
    flags = " ".join(word for one in rows if one.name == language for word in one.compile)
    years = re.findall(r"-std=\w+\+\+(\d\d)", flags) or ["17"]
    toolchain = toolchain._replace(languages=rows)
    return Profile(solution, toolchain, language, name, int(years[-1]), warnings)


def _on_its_python(judge: OnlineJudge, solution: Solution) -> tuple[Solution, tuple[str, ...]]:
    """The user's own choice of interpreter stays, if it is of the kind that the judge has."""
    named = codeforces.language_name(judge.languages.get("python", ""))
    wanted = judge.python or ("pypy3" if _is_pypy(named) else "")
    if not wanted or (solution.python and _is_pypy(solution.python) == _is_pypy(wanted)):
        return solution, ()
    if not shutil.which(wanted):
        return solution, (f"{judge.title} runs Python on {wanted}, which is not installed here",)
    return solution._replace(python=wanted), ()


def _is_pypy(name: str | None) -> bool:
    return "pypy" in Path(name or "").name.lower()


def _changed(language: Language, judge: OnlineJudge, standard: str) -> Language:
    language = with_macros(language, judge.macros)
    compile, run = (
        tuple(_replaced(word, judge, standard) for word in command)
        for command in (language.compile, language.run)
    )
    is_cpp = takes_c_flags(language) and ".cpp" in language.suffixes
    if is_cpp and standard and f"-std={standard}" not in compile:
        compile += (f"-std={standard}",)
    return language._replace(compile=compile, run=run)


def _replaced(word: str, judge: OnlineJudge, standard: str) -> str:
    """One word of our command, as the judge's command has it."""
    if standard and re.fullmatch(r"-std=\w+\+\+\w+", word):
        return f"-std={standard}"
    if judge.rust_edition and word.startswith("--edition="):
        return f"--edition={judge.rust_edition}"
    if judge.java_stack and word.startswith("-Xss"):
        return f"-Xss{int(judge.java_stack * 1024)}k"
    return word
