"""problem.yaml: the kind of problem, its limits, and the validators that it calls for."""

import re
from collections.abc import Iterable, Iterator, Mapping

from popzero.errors import UserError, suggest
from popzero.importers.kattis import data
from popzero.importers.kattis.config import Config, load
from popzero.importers.kattis.expectations import with_expectations
from popzero.importers.package import Package
from popzero.importers.parts import can_run, listed, sources_in, warned, with_program
from popzero.workspace import values
from popzero.workspace.drafts import Draft, one_line

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09")
_TRAITS = ("pass-fail", "scoring", "interactive", "default", "custom", "score")
_INI = "domjudge-problem.ini"
_IMPOSSIBLE = ("multi-pass", "submit-answer")
_NOT_PROGRAMS = (".h", ".hh", ".hpp", ".md", ".txt", "README")
_LIMITS = (  # our key, the package's, and the format's default
    ("memory_limit", "memory", "2048"),
    ("output_limit", "output", "8"),
    ("checker_time_limit", "validation_time", "60"),
)


def read(package: Package) -> list[Draft]:
    problem = load(package, "problem.yaml")
    version = problem.text("problem_format_version", "legacy")
    if version not in _VERSIONS:
        raise UserError(f"problem.yaml: popzero reads formats {listed(_VERSIONS)}, not {version}")
    is_legacy, traits = version.startswith("legacy"), _traits(problem)
    validator = _output_validator(package, traits, is_legacy)
    _refuse_the_impossible(package, problem, traits, validator)
    cases, configs = data.read_cases(package), data.read_configs(package)
    if not cases:
        raise UserError("it holds no cases in data/sample or data/secret")
    settings = {"title": _title(problem), **_limits(package, problem), "convention": "kattis"}
    settings |= _grading(problem, data.validator_flags(package, configs), bool(validator))
    warnings = _warnings(package, traits, bool(validator), configs.values())
    draft = Draft(package.name, settings, cases, warnings=tuple(warnings))
    if not settings["time_limit"]:
        draft = warned(draft, _how_to_find_the_time_limit(problem.section("limits"), is_legacy))
    if validator:
        draft = with_program(
            draft, "interactor" if "interactive" in traits else "checker", validator
        )
    draft = _with_input_validator(draft, package, configs.values())
    return [with_expectations(draft, package, is_legacy)]


def _traits(problem: Config) -> list[str]:
    traits = problem.words("type") + problem.words("validation")
    for trait in traits:
        if trait in _IMPOSSIBLE:
            raise UserError(f"it is a {trait} problem, which popzero cannot judge")
        if trait not in _TRAITS:
            raise UserError(f"problem.yaml: unknown type '{trait}'; {suggest(trait, _TRAITS)}")
    return traits


def _output_validator(package: Package, traits: list[str], is_legacy: bool) -> Package | None:
    is_needed = "custom" in traits or "interactive" in traits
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


def _refuse_the_impossible(
    package: Package, problem: Config, traits: list[str], validator: Package | None
) -> None:
    code = "".join(map(validator.text, validator.files)) if validator else ""
    # Such a validator accepts an output that earns half the points, which would pass for AC.
    if "score" in traits or ("scoring" in traits and re.search(r"score(_multiplier)?\.txt", code)):
        raise UserError(
            "it is a scoring problem whose validator gives the points; popzero cannot judge that"
        )
    if not validator and re.search(r"(?m)^\s*special_\w+\s*=\s*['\"]?\w", package.text(_INI)):
        raise UserError(f"{_INI} names a validator that is not in the package")
    if package.only("include").files:
        raise UserError("it adds the files in include/ to each submission, which popzero cannot do")
    for name in problem.section("constants").entries:
        for path in (*sources_in(package), *(p for p in package.files if p.endswith(".yaml"))):
            if re.search(rf"\{{\{{{re.escape(name)}[.}}]", package.text(path)):
                raise UserError(
                    f"{path} uses the constant {name}; write its value in, and import again"
                )


def _title(problem: Config) -> str:
    if not isinstance(problem.entries.get("name"), dict):
        return one_line(problem.text("name"))
    names = problem.section("name")
    return one_line(names.text("en") or names.text(next(iter(names.entries), "")))


def _limits(package: Package, problem: Config) -> dict[str, object]:
    limits = problem.section("limits")
    ini = re.search(r"(?m)^\s*timelimit\s*=\s*['\"]?([^'\"\s]+)", package.text(_INI))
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


def _grading(
    problem: Config, flags: Mapping[str, data.Flags], is_custom: bool
) -> dict[str, object]:
    def keys(group: str) -> dict[str, object]:
        words = [*problem.words("validator_flags"), *flags[group]]
        return {"checker_args": words} if is_custom else {"compare": " ".join(["kattis", *words])}

    return keys("") | {"groups": {group: keys(group) for group in flags if group}}


def _with_input_validator(draft: Draft, package: Package, configs: Iterable[Config]) -> Draft:
    """It is run on every case before judging, so one that might not work is better left out."""
    found = _programs(package.only("input_validators")) + _programs(
        package.only("input_format_validators")
    )
    keys = ("input_validator_flags", "input_validator_args")
    takes_flags = any(config.has(key) for config in configs for key in keys)
    if len(found) == 1 and can_run(found[0]) and not takes_flags:
        code = "".join(map(found[0].text, found[0].files))
        if "42" in code:
            return with_program(draft, "validator", found[0])
    if not found:
        return draft
    return warned(draft, "its input validators are left out, so new inputs will not be checked")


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
    package: Package, traits: list[str], has_validator: bool, configs: Iterable[Config]
) -> Iterator[str]:
    if "scoring" in traits:
        yield "scoring is not honoured: points are ignored, and each case is right or wrong"
    elif package.only("graders").files or any(config.has("grader_flags") for config in configs):
        yield "its grader is not honoured: a solution must be right on every case"
    for folder in ("output_validators", "output_validator"):
        if not has_validator and package.only(folder).files:
            yield f"{folder}/ is left out, because problem.yaml lacks `validation: custom`"
    if package.only("static_validator").files:
        yield "its static validator is not run, so the source itself is not checked"
