"""Kattis and ICPC problem packages, in the legacy format and in 2025-09.

problem.yaml gives the type, the limits and the validators. data/ holds the cases, in groups that
may give flags to the output validator. The folders under submissions/ name the expected verdicts.
"""

import fnmatch
import math
import re
import statistics
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from popzero.config import values
from popzero.errors import UserError, suggest
from popzero.layouts.description import Description, Pair, one_line
from popzero.layouts.package import Package
from popzero.layouts.pairing import is_role_folder
from popzero.layouts.parts import (
    PackageSolution,
    can_run,
    listed,
    sources_in,
    with_program,
    with_submissions,
)

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09")
_TYPES = ("pass-fail", "scoring", "interactive", "default", "custom", "score")
_LARGEST_YAML_KIB = 64  # the parser is slow
_MOST_CHOICES = 1000  # that the braces in one pattern stand for
_INI = "domjudge-problem.ini"
_UNSUPPORTED = ("multi-pass", "submit-answer")
_NOT_PROGRAMS = (".h", ".hh", ".hpp", ".md", ".txt", "README")
_LIMITS = (  # our key, the package's, and the format's default
    ("memory_limit", "memory", "2048"),
    ("output_limit", "output", "8"),
    ("checker_time_limit", "validation_time", "60"),
)
Flags = tuple[str, ...]  # for the output validator

_JUDGED = ("data/sample/", "data/secret/")
_GROUP_FILES = ("testdata.yaml", "test_group.yaml")
_FLAG_KEYS = ("output_validator_flags", "output_validator_args")
# Kattis has no verdict of its own for too much memory or output.
_OURS = {"AC": ("AC",), "WA": ("WA",), "TLE": ("TLE",), "RTE": ("RE", "MLE", "OLE")}
_ANY = "AC WA TLE RTE"
_NOT_SUBMISSIONS = (".md", ".txt", ".yaml")
_HARMLESS_KEYS = {"authors", "model_solution", "use_for_time_limit", "language", "entrypoint"}


class Config(NamedTuple):
    """A YAML file. Values are kept as text, so that flags stay as they were written."""

    place: str
    entries: Mapping[str, object]

    def has(self, key: str) -> bool:
        return self.entries.get(key, "") not in ("", "~", "null")

    def text(self, key: str, default: str = "") -> str:
        value = self.entries[key] if self.has(key) else default
        if not isinstance(value, str):
            raise UserError(f"{self.place}: {key} should be a single value")
        return value

    def words(self, key: str) -> list[str]:
        """A list, or one string of words."""
        value = self.entries[key] if self.has(key) else ""
        words = value.split() if isinstance(value, str) else value
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            raise UserError(f"{self.place}: {key} should be a list of words")
        return words

    def section(self, key: str) -> "Config":
        return _config(f"{self.place}: {key}", self.entries[key] if self.has(key) else {})


class _Rule(NamedTuple):
    permitted: str = _ANY  # every case gets one of these
    required: str = _ANY  # and some case gets one of these


_CURRENT = {
    "accepted": _Rule("AC"),
    "wrong_answer": _Rule("AC WA", "WA"),
    "time_limit_exceeded": _Rule("AC TLE", "TLE"),
    "run_time_error": _Rule("AC RTE", "RTE"),
    "rejected": _Rule(_ANY, "WA TLE RTE"),
    "brute_force": _Rule("AC TLE RTE", "TLE RTE"),
}


_LEGACY = _CURRENT | {
    "time_limit_exceeded": _Rule("AC TLE WA", "TLE"),
    "run_time_error": _Rule(_ANY, "RTE"),
}


def read(package: Package) -> list[Description]:
    config = _load(package, "problem.yaml")
    version = config.text("problem_format_version", "legacy")
    if version not in _VERSIONS:
        raise UserError(f"problem.yaml: popzero reads formats {listed(_VERSIONS)}, not {version}")
    is_legacy, types = version.startswith("legacy"), _types(config)
    validator = _output_validator(package, types, is_legacy)
    _refuse_unsupported(package, config, types, validator)
    cases, configs = _read_cases(package), _read_configs(package)
    if not cases:
        raise UserError("it holds no cases in data/sample or data/secret")
    settings = {"title": _title(config), **_limits(package, config), "convention": "kattis"}
    settings |= _grading(config, _validator_flags(package, configs), bool(validator))
    warnings = _warnings(package, types, bool(validator), configs.values())
    problem = Description(package.name, settings, cases, warnings=tuple(warnings))
    if not settings["time_limit"]:
        problem = problem.warned(_how_to_find_the_time_limit(config.section("limits"), is_legacy))
    if validator:
        problem = with_program(
            problem, "interactor" if "interactive" in types else "checker", validator
        )
    problem = _with_input_validator(problem, package, configs.values())
    return [_with_expectations(problem, package, is_legacy)]


def _types(config: Config) -> list[str]:
    types = config.words("type") + config.words("validation")
    for word in types:
        if word in _UNSUPPORTED:
            raise UserError(f"it is a {word} problem, which popzero cannot judge")
        if word not in _TYPES:
            raise UserError(f"problem.yaml: unknown type '{word}'; {suggest(word, _TYPES)}")
    return types


def _output_validator(package: Package, types: list[str], is_legacy: bool) -> Package | None:
    is_needed = "custom" in types or "interactive" in types
    if is_legacy and not is_needed:
        return None
    found = _programs(package.only("output_validators"))
    if (whole := package.only("output_validator")).files:
        inner = _programs(whole)
        found = inner if len(inner) == 1 else [whole]
    if len(found) > 1:
        names = listed(program.name for program in found)
        raise UserError(f"it has several output validators ({names}), and popzero runs only one")
    if is_needed and not found:
        raise UserError("problem.yaml calls for an output validator, and the package has none")
    return found[0] if found else None


def _programs(folder: Package) -> list[Package]:
    """Each file or subfolder is a program, except that a lone file keeps the headers beside it."""
    entries = [entry for entry in folder.entries() if not entry.endswith(_NOT_PROGRAMS)]
    if len(entries) == 1 and entries[0] in folder.files:
        return [folder]
    return [folder.only(entry) for entry in entries]


def _refuse_unsupported(
    package: Package, config: Config, types: list[str], validator: Package | None
) -> None:
    code = "".join(map(validator.code, validator.files)) if validator else ""
    # Such a validator accepts an output that earns half the points, which would pass for AC.
    if "score" in types or ("scoring" in types and re.search(r"score(_multiplier)?\.txt", code)):
        raise UserError(
            "it is a scoring problem whose validator gives the points; popzero cannot judge that"
        )
    if not validator and re.search(r"(?m)^[ \t]*special_\w+\s*=\s*['\"]?\w", package.text(_INI)):
        raise UserError(f"{_INI} names a validator that is not in the package")
    if package.only("include").files:
        raise UserError("it adds the files in include/ to each submission, which popzero cannot do")
    for name in config.section("constants").entries:
        for path in (*sources_in(package), *(p for p in package.files if p.endswith(".yaml"))):
            if re.search(rf"\{{\{{{re.escape(name)}[.}}]", package.code(path)):
                raise UserError(
                    f"{path} uses the constant {name}; write its value in, and import again"
                )


def _title(config: Config) -> str:
    if not isinstance(config.entries.get("name"), dict):
        return one_line(config.text("name"))
    names = config.section("name")
    return one_line(names.text("en") or names.text(next(iter(names.entries), "")))


def _limits(package: Package, config: Config) -> dict[str, object]:
    limits = config.section("limits")
    ini = re.search(r"(?m)^[ \t]*timelimit\s*=\s*['\"]?([^'\"\s]+)", package.text(_INI))
    time = limits.text("time_limit") or package.text(".timelimit").strip() or (ini and ini[1])
    found: dict[str, object] = {
        "time_limit": values.within("time limit", values.seconds, time) if time else None
    }
    for ours, theirs, default in _LIMITS:
        reader = values.seconds if "time" in ours else values.mebibytes
        found[ours] = values.within(
            f"{limits.place}: {theirs}", reader, limits.text(theirs, default)
        )
    return found


def _grading(config: Config, flags: Mapping[str, Flags], is_custom: bool) -> dict[str, object]:
    def keys(group: str) -> dict[str, object]:
        words = [*config.words("validator_flags"), *flags[group]]
        return {"checker_args": words} if is_custom else {"compare": " ".join(["kattis", *words])}

    return keys("") | {"groups": {group: keys(group) for group in flags if group}}


def _with_input_validator(
    problem: Description, package: Package, configs: Iterable[Config]
) -> Description:
    """It is run on every case before judging, so one that might not work is better left out."""
    found = _programs(package.only("input_validators")) + _programs(
        package.only("input_format_validators")
    )
    keys = ("input_validator_flags", "input_validator_args")
    takes_flags = any(config.has(key) for config in configs for key in keys)
    if len(found) == 1 and can_run(found[0]) and not takes_flags:
        code = "".join(map(found[0].code, found[0].files))
        if "42" in code:
            return with_program(problem, "validator", found[0])
    if not found:
        return problem
    return problem.warned("its input validators are left out, so new inputs will not be checked")


def _how_to_find_the_time_limit(limits: Config, is_legacy: bool) -> str:
    """The format derives it from timings, and importing runs nothing."""
    if is_legacy:
        factor = limits.text("time_multiplier", "5")
    else:
        factor = limits.section("time_multipliers").text("ac_to_time_limit", "2")
    return (
        "it states no time limit, so the default applies, and verdicts may not be the judge's; "
        f"by its rule, set time_limit to {factor} times the slowest accepted solution's time"
    )


def _warnings(
    package: Package, types: list[str], has_validator: bool, configs: Iterable[Config]
) -> Iterator[str]:
    if "scoring" in types:
        yield "scoring is not honoured: points are ignored, and each case is right or wrong"
    elif package.only("graders").files or any(config.has("grader_flags") for config in configs):
        yield "its grader is not honoured: a solution must be right on every case"
    for folder in ("output_validators", "output_validator"):
        if not has_validator and package.only(folder).files:
            yield f"{folder}/ is left out, because problem.yaml lacks `validation: custom`"
    if package.only("static_validator").files:
        yield "its static validator is not run, so the source itself is not checked"


def _read_cases(package: Package) -> dict[str, Pair]:
    for path in (path for path in package.files if path.startswith(_JUDGED)):
        if ".files/" in path:
            raise UserError(
                f"{path} is a per-case file for the solution, which popzero cannot give"
            )
        if path.endswith(".ans") and path.removesuffix(".ans") + ".in" not in package.files:
            raise UserError(f"{path} is an answer with no input; get the whole package")
    return {
        _case_name(stem): Pair(package.files[f"{stem}.in"], package.files.get(f"{stem}.ans"))
        for stem in _stems(package)
    }


def _read_configs(package: Package) -> dict[str, Config]:
    """The YAML file of each group and case that has one, by its path less the suffix."""
    configs = {
        str(PurePosixPath(path).parent): _load(package, path)
        for path in package.files
        if (path.startswith(_JUDGED) or path.count("/") == 1)
        and path.startswith("data/")
        and Path(path).name in _GROUP_FILES
    }
    for stem in _stems(package):
        if f"{stem}.yaml" in package.files and f"{Path(stem).name}.yaml" not in _GROUP_FILES:
            configs[f"{stem}.in"] = _load(package, f"{stem}.yaml")
    for config in configs.values():
        if config.words("args"):
            raise UserError(f"{config.place} gives the solution args, which popzero cannot pass")
    return configs


def _validator_flags(package: Package, configs: Mapping[str, Config]) -> dict[str, Flags]:
    """The flags by group or case, where they differ from those inherited. "" is the whole.

    The whole gets the flags of most secret cases, since it decides the cases that are added later.
    """
    wanted = {_case_name(stem): _flags_of(stem, configs) for stem in sorted(_stems(package))}
    within: dict[str, set[Flags]] = {}
    for name, words in wanted.items():
        for holder in _holders(name):
            within.setdefault(holder, set()).add(words)
    secret = [words for name, words in wanted.items() if name.startswith("secret/")]
    flags = {"": statistics.mode(secret or wanted.values())}
    for name, words in wanted.items():
        holders = _holders(name)
        if next(flags[holder] for holder in [*holders, ""] if holder in flags) != words:
            agreeing = [holder for holder in holders if len(within[holder]) == 1]
            flags[agreeing[-1] if agreeing else name] = words
    return flags


def _flags_of(stem: str, configs: Mapping[str, Config]) -> Flags:
    """Those that the case's own file states, or else the nearest group's."""
    for place in (f"{stem}.in", *_holders(stem)[1:]):
        for key in _FLAG_KEYS:
            if place in configs and key in configs[place].entries:
                return tuple(configs[place].words(key))
    return ()


def _holders(name: str) -> list[str]:
    """The name and the folders around it, from the inside out."""
    return [name, *map(str, PurePosixPath(name).parents[:-1])]


def _stems(package: Package) -> list[str]:
    inputs = (path for path in package.files if path.startswith(_JUDGED) and path.endswith(".in"))
    return [path.removesuffix(".in") for path in inputs]


def _case_name(stem: str) -> str:
    """A group that is named `input` or `out` would be read as a folder of only those."""
    _, *groups, case = stem.split("/")
    return "/".join([*(f"{name}_group" if is_role_folder(name) else name for name in groups), case])


def _with_expectations(problem: Description, package: Package, is_legacy: bool) -> Description:
    stated = _load(package, "submissions/submissions.yaml")
    rules = dict(_LEGACY if is_legacy else _CURRENT)
    for pattern in stated.entries:
        if (
            math.prod(part.count(",") + 1 for part in re.findall(r"\{[^{]*", pattern))
            > _MOST_CHOICES
        ):
            raise UserError(f"{stated.place}: a pattern stands for more than {_MOST_CHOICES} names")
        rules[pattern] = _overridden(rules.get(pattern, _Rule()), stated.section(pattern))
    submissions, loose = [], []
    for path in _submission_paths(package):
        holding = [rule for pattern, rule in rules.items() if _matches(path, pattern)]
        allowed = _allowed(holding)
        verdicts = tuple(ours for verdict in allowed for ours in _OURS[verdict])
        submissions.append(PackageSolution(f"submissions/{path}", verdicts))
        if any(verdict not in rule.required.split() for rule in holding for verdict in allowed):
            loose.append(path)
    problem = with_submissions(problem, package, submissions)
    if loose:
        warning = "[expect] is looser than the package, as any verdict listed will do, for"
        problem = problem.warned(f"{warning} {listed(loose)}")
    keys = {key for pattern in stated.entries for key in stated.section(pattern).entries}
    if ignored := keys - _HARMLESS_KEYS - {"permitted", "required"}:
        problem = problem.warned(
            f"rules of submissions.yaml not checked: {listed(sorted(ignored))}"
        )
    return problem


def _submission_paths(package: Package) -> list[str]:
    """Each is FOLDER/NAME, where NAME is a file or a folder."""
    paths = (path.split("/") for path in package.only("submissions").files)
    found = {"/".join(parts[:2]) for parts in paths if len(parts) > 1}
    return sorted(path for path in found if not path.endswith(_NOT_SUBMISSIONS))


def _overridden(rule: _Rule, config: Config) -> _Rule:
    return _Rule(
        " ".join(config.words("permitted")) or rule.permitted,
        " ".join(config.words("required")) or rule.required,
    )


def _matches(path: str, pattern: str) -> bool:
    """A pattern names a submission or its folder, with * and {a,b}."""
    if braces := re.search(r"\{([^{}]*)\}", pattern):
        before, after = pattern[: braces.start()], pattern[braces.end() :]
        return any(_matches(path, before + choice + after) for choice in braces[1].split(","))
    return all(map(fnmatch.fnmatchcase, path.split("/"), pattern.rstrip("/").split("/")))


def _allowed(rules: list[_Rule]) -> list[str]:
    """What [expect] must list: AC only if every case may be accepted."""
    return [
        verdict
        for verdict in _OURS
        if rules
        and all(verdict in rule.permitted.split() for rule in rules)
        and (verdict != "AC" or all("AC" in rule.required.split() for rule in rules))
    ]


def _load(package: Package, path: str) -> Config:
    """A file that is not there is empty."""
    if path not in package.files:
        return Config(path, {})
    import yaml

    text = package.text(path, _LARGEST_YAML_KIB)
    try:
        return _config(path, yaml.load(text, yaml.BaseLoader) or {})
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise UserError(f"{path}: not valid YAML: {cause[:200]}") from None


def _config(place: str, value: object) -> Config:
    if not isinstance(value, dict):
        raise UserError(f"{place} should hold keys and values")
    return Config(place, value)
