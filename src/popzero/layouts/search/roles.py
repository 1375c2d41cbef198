"""Telling solutions from the other sources and folders in a repository."""

import os
import re
from functools import lru_cache

from popzero.languages.sources import is_function_only
from popzero.layouts.search.folder import Folder
from popzero.model import PROGRAM_NAMES

BRUTE_FORCE = "a brute force"
GENERATOR = "a generator"
CHECKER = "a checker"
INTERACTOR = "an interactor"
TEMPLATE = "a template"

_END = r"([-_.]?\d+)?"
_BY_NAME = {
    TEMPLATE: r"(.*[-_.])?(templates?|tmpl|boilerplate|snippets?)|tempcoderunnerfile",
    GENERATOR: r"(.*[-_.])?(gen|generate|generator)|(gen|generator)[-_.].*|testgen|rand(om)?"
    r"|(gen|generate|make|random)[-_]?(tests?|cases?|inputs?|data)",
    CHECKER: r"(.*[-_.])?checker|check|chk|compare|evaluate|grader|judge|verify|verifier|scorer",
    "a validator": "|".join(PROGRAM_NAMES["validator"]),
    INTERACTOR: r"(.*[-_.])?interactor|interact|(local_)?testing_tool|interactive_runner",
    "a test script": r"tests?|tester|conftest|test_.*|.*[_.](test|spec)"
    r"|(run|stress)[-_]?(test|all)?s?",
    BRUTE_FORCE: r"(.*[-_.])?(brute[-_]?(force)?|bf|naive|slow|stupid)|brute[-_.].*",
    "a helper": r"_(?!_main__).*|setup|utils?|helpers?|common|lib|library|debug|draw",
}
_NAMES = [(role, re.compile(f"(?:{pattern}){_END}")) for role, pattern in _BY_NAME.items()]
_GENERIC = re.compile(
    r"(main|sol|soln|solution|submission)(\d+|[-_.](?![a-h]$).*)?|(__main__|solve|answer|code|program|index)\d*"
)
_LABEL = re.compile(
    r"(?:(?:problem|prob|task|p|q)[-_]?|sol_|solution_)?(\d*[a-z]\d?|\d+)(?![^-_. ])"
)
_VARIANT = re.compile(
    r"(?:^|[-_. ])(?:v?\d|old|new|alt|copy|fast(?:er)?|opt\w*|good|bad|right|wrong|ac|wa|tle"
    r"|dp|bfs|dfs|deque|greedy|rec\w*|iter\w*|editorial|official|final|fixed)\d?$"
)
_UNIT_TEST = re.compile(
    r"(?m)^\s*(?:(?:import|from) (?:unittest|pytest)\b|import (?:static )?org\.junit"
    r"|#\s*include\s*[<\"](?:gtest|catch|doctest))"
)
_READS = re.compile(r"(?i)input|stdin|open\s*\(|scan|cin\b|read|getchar|gets|System\.in")
_IMPORT = re.compile(r"""(?m)^[ \t]*(?:import|from) \.?(\w+)|['"]\./([\w-]+)""")
_NEEDS_MAIN = (".c", ".cc", ".cpp", ".cxx", ".c++", ".java", ".rs", ".go")
_BUILD_FILES = {"CMakeLists.txt", "Makefile", "Cargo.toml", "pom.xml", "build.gradle", "setup.py"}
_BUILD_FILES |= {"package.json"}
_MOST_VARIANTS = 12
_NO_GAPS = str.maketrans("", "", "-_ ")


def stem_of(name: str) -> str:
    return os.path.splitext(name)[0].casefold()


def is_generic(stem: str) -> bool:
    """A name such as `main` does not identify a problem, so the folder name is used."""
    return bool(_GENERIC.fullmatch(stem))


def is_named_for(folder: Folder, stem: str) -> bool:
    """Whether the source is named after its folder, as two_sum.py is in TwoSum/."""
    return stem.casefold().translate(_NO_GAPS) == folder.name.casefold().translate(_NO_GAPS)


def label_of(stem: str) -> str:
    """The `a` of a.py, A_Team.cpp or sol_a.py, or the `1234b` of 1234B.cpp. Empty if none."""
    return found[1] if (found := _LABEL.match(stem)) else ""


def without_variant(stem: str) -> str:
    """`crypt1` for crypt1_old, and nothing for `fast`."""
    return _VARIANT.sub("", stem)


def role_by_name(folder: Folder, name: str) -> str:
    """What the source is, if its name says that it is not a solution."""
    stem = stem_of(name)
    if is_named_for(folder, stem):
        return ""
    if re.fullmatch(r"\w+Tests?\.java", name):
        return "a unit test"
    return role_of_stem(stem)


@lru_cache(4096)
def role_of_stem(stem: str) -> str:
    return next((role for role, pattern in _NAMES if pattern.fullmatch(stem)), "")


def role_of(folder: Folder, name: str) -> str:
    """What the source is, by its name or else by its text. Empty for a solution."""
    role = role_by_name(folder, name)
    if role and all(role_by_name(folder, other) for other in folder.sources):
        # The only solution may be a brute force, or have a name such as primality_test.py.
        may_be_a_title = re.search(r"\w[-_](test|generator|checker)\.", name) and _READS.search(
            folder.text(name)
        )
        role = "" if role == BRUTE_FORCE or may_be_a_title else role
    return role or _role_by_text(folder, name)


def _role_by_text(folder: Folder, name: str) -> str:
    stem, suffix = os.path.splitext(name)
    if is_generic(stem.casefold()) or is_named_for(folder, stem):
        return ""
    text = folder.text(name)
    if suffix == ".sh":
        return "a shell script"
    role = ""
    if is_function_only(text):
        return "only a function, as on LeetCode"
    if not _READS.search(text):
        if _UNIT_TEST.search(text):
            return "a unit test"
        if re.search(r"\b(random|rand|mt19937|registerGen)", text):
            return GENERATOR
        if (
            re.search(r"\bfor\b", text)
            and folder.sources[1:]
            and without_variant(stem) == stem
            and not label_of(stem.casefold())
        ):
            role = "a script: it reads no input"
        if (
            suffix == ".py"
            and folder.sources[1:]
            and not re.search(r"(?m)print|write|raise|^[^\s#d].*[(:]", text)
        ):
            role = "a helper: it reads and prints nothing"
    others = [other for other in folder.sources[:_MOST_VARIANTS] if other != name]
    if suffix in _NEEDS_MAIN:
        has_main = re.search(r'\bmain\b|#\s*include\s*"', text)
        return "a helper: it has no main function" if others and not has_main else role
    if "__main__" in text or stem in _imports_of(text):  # numpy.py may import numpy
        return role
    users = (other for other in others if stem in _imports_of(folder.text(other)))
    return next((f"a helper: {user} imports it" for user in users), role)


@lru_cache(64)
def _imports_of(text: str) -> set[str]:
    return {"".join(names) for names in _IMPORT.findall(text)}


@lru_cache(64)
def solutions_in(folder: Folder) -> list[str]:
    return [name for name in folder.sources if not role_of(folder, name)]


@lru_cache(64)
def is_one_problem(folder: Folder) -> bool:
    """Whether its solutions are variants, and not the answers to different problems."""
    if "problem.toml" in folder.files:
        return True
    named = {stem_of(name) for name in folder.sources if not role_by_name(folder, name)}
    if len(named) > _MOST_VARIANTS:
        return False
    stems = {stem_of(name) for name in solutions_in(folder)}
    if _is_a_series(stems, folder):
        return False
    subjects = {without_variant(stem) for stem in stems if not is_generic(stem)} - {""}
    if len(subjects) <= 1:
        return True
    first = min(subjects)
    if len(first) > 3 and all(one.startswith(f"{first}_") or one == first for one in subjects):
        return True  # sieve and sieve_bit
    if len({label_of(stem) for stem in subjects} - {""}) > 1:
        return False
    return any(is_generic(stem) or is_named_for(folder, stem) for stem in stems)


def _is_a_series(stems: set[str], folder: Folder) -> bool:
    """day_1 and day_2 are a series, as are sol_a and sol_b. sol1 and sol2 solve one problem."""
    found = filter(None, (re.fullmatch(r"(.+?)(?:[-_]([a-h])|[-_]?\d+)", stem) for stem in stems))
    starts = [
        one[1]
        for one in found
        if one[2] or not (is_generic(one[1]) or is_named_for(folder, one[1]))
    ]
    return any(
        starts.count(one) > 1 and one not in stems and without_variant(f"{one}1") for one in starts
    )


def role_of_folder(folder: Folder, parent: Folder) -> str:
    """What the folder is, if no solution is looked for in it."""
    name = folder.name.casefold()
    if folder.has("pyvenv.cfg") or folder.has("conda-meta"):
        return "a virtual environment"
    if name in ("venv", "env") and not folder.sources:
        return "a virtual environment"
    if name in ("node_modules", "site-packages"):
        return "installed packages"
    if (
        folder.has("CMakeCache.txt")
        or folder.has("CACHEDIR.TAG")
        or name.startswith("cmake-build-")
    ):
        return "build output"
    if name in ("build", "dist", "target", "obj"):  # a problem may have such a name too
        is_problem = folder.sources and folder.holds_cases
        if not is_problem or _BUILD_FILES & parent.files:
            return "build output"
    return "templates" if name in ("template", "templates", "_template") else ""
