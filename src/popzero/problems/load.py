"""From a layout's description to a problem: its settings are merged, and its files are found."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from popzero.compare.rules import parse_comparison
from popzero.core.errors import UserError, suggest
from popzero.core.files import relative, shown
from popzero.core.model import (
    FAILED_RUNS,
    PROGRAM_NAMES,
    TASK_TYPES,
    Case,
    CaseFiles,
    Convention,
    GeneratorCommand,
    Grading,
    InlineCase,
    Limits,
    Problem,
    Programs,
    Solution,
    TaskType,
    TimeRule,
    Verdict,
)
from popzero.core.patterns import lazy_pattern
from popzero.core.scoring import Subtask
from popzero.languages import sources
from popzero.languages.sources import source_text
from popzero.languages.table import Language, language_of
from popzero.problems.config import values
from popzero.problems.config.settings import (
    DEFAULTS,
    Settings,
    check_problem_settings,
    layered,
    read_problem_settings,
)
from popzero.problems.config.workspace import Workspace
from popzero.problems.description import TRANSCRIPT, Description, Pair
from popzero.problems.pairing import JUNK, find_cases, natural_order
from popzero.problems.roles import Roles

_CHECKER_MEMORY_MIB = 4096
_CHECKER_OUTPUT_MIB = 1024
_NOT_PROGRAMS = (
    *(".md", ".txt", ".toml", ".in", ".out", ".ans", ".log", ".pdf", ".png", ".gif", ".html"),
    *(".h", ".hpp", ".hh", ".gch", ".o", ".class", ".pyc"),
)
_MISNAMED_SETTINGS = lazy_pattern(r"problems?\.to?ml(\.txt)?", re.IGNORECASE)


class LoadedProblem(NamedTuple):
    """A problem, with what its settings say about solutions."""

    problem: Problem
    description: Description
    settings: Settings

    def solution(self, path: Path, target: str) -> Solution:
        expect = self.settings.get("expect", {}).get(self.description.name_of(path), {})
        is_only_a_score = expect.keys() == {"score"}  # any failure may be what loses the points
        return Solution(
            self.problem,
            path,
            path.name,
            target,
            expect.get("required", (Verdict.AC,)),
            self.settings.get("python"),
            tolerated=FAILED_RUNS if is_only_a_score else expect.get("allowed", ()),
            expected_score=expect.get("score"),
        )

    def solutions(self, languages: Sequence[Language]) -> list[Solution]:
        folder = self.description.solutions_folder
        paths = [path for path in self.description.solutions.values() if isinstance(path, Path)]
        if not paths and folder and not self.description.is_package:
            paths = find_variants(folder, languages)
            paths += filter(
                Path.is_dir, (folder / name for name in self.settings.get("expect", ()))
            )
        stems = Counter(path.stem for path in paths)
        names = {path: path.stem if stems[path.stem] == 1 else path.name for path in paths}
        if folder and self.description.solutions:  # it was found by a search
            return [self.solution(path, relative(path)) for path in paths]
        return [self.solution(path, f"{self.problem.name}/{name}") for path, name in names.items()]


def load_problem(found: Description, workspace: Workspace, flags: Settings) -> LoadedProblem:
    """The order of priority is: flags, problem.toml, the layout's own files, the workspace."""
    file = found.settings_file or found.folder / "problem.toml"
    own = check_problem_settings(shown(found.folder), found.stated_settings)
    written = read_problem_settings(file)
    stated = layered(workspace.settings if found.project is None else found.project, own, written)
    stored = layered(DEFAULTS, stated)
    settings = layered(stored, flags)
    cases = [_case(name, pair) for name, pair in found.cases.items()]
    if found.cases_folder and found.cases_folder.is_dir():
        cases += find_cases(found.cases_folder)
    if "spec" in flags:  # [[generate]] was written for the generator that this replaces
        settings = {**settings, "generate": ()}
    if found.cases_folder in (None, found.folder) or found.cases_folder.parent == found.folder:
        cases += [Case(args.name, args) for args in settings.get("generate", ())]
        if commands := settings.get("commands"):
            cases += [Case(name, _command(name, keys, found)) for name, keys in commands.items()]
            cases.sort(key=lambda case: natural_order(case.name))
    else:  # these are about the problem's own cases
        settings = {key: value for key, value in settings.items() if key != "subtasks"}
    workspace.toolchain.assemblies.update(dict(found.assemblies.values()))

    def assemble(_: object) -> Problem:
        programs, words = _programs(found, settings, flags, workspace.toolchain.languages)
        cpu_s, checker_s = settings["time_limit"], settings["checker_time_limit"]
        groups = settings.get("groups", {})
        problem = Problem(
            found.name,
            found.folder,
            tuple(cases),
            Limits(0, 0, settings["memory_limit"], settings["output_limit"]).with_time(cpu_s),
            Limits(checker_s, checker_s, _CHECKER_MEMORY_MIB, _CHECKER_OUTPUT_MIB),
            _grading(settings),
            {name: _grading(layered(stored, group, flags)) for name, group in groups.items()},
            settings.get("generate", ()),
            generator_words=words,
            spec=settings.get("spec", ""),
            title=settings.get("title", ""),
            url=settings.get("url", ""),
            convention=settings["convention"],
            task=_task_type(settings, programs),
            programs=programs,
            has_default_time="time_limit" not in {**stated, **flags},
            time_rule=None
            if "time_limit" in {**own, **written, **flags}
            else _time_rule(settings, found, cases),
            subtasks=_subtasks(settings, cases),
            most_passes=settings.get("most_passes", 2),
            makes_answers=settings.get("makes_answers", False),
            is_package=found.is_package,
            input_file=settings.get("input_file"),
            output_file=settings.get("output_file"),
            files_are_optional=found.files_are_optional and "input_file" not in written,
            needs_answer=settings.get("needs_answer", True),
            lacks_checker=found.lacks_checker and "compare" not in {**written, **flags},
            guessed_programs=frozenset(
                role
                for role in PROGRAM_NAMES
                if role not in settings
                or (role in found.guessed and role not in {**written, **flags})
            ),
            transcript=found.extras.get(TRANSCRIPT)
            or file.with_name(file.name.replace("problem.toml", TRANSCRIPT)),
            data_files=found.data_files,
            new_cases=found.new_cases or (found.cases_folder or found.folder, ""),
            settings_file=file,
            notes=found.warnings,
        )
        _check(problem, settings, found)
        return problem

    place = shown(file if file.is_file() else found.folder)
    return LoadedProblem(values.within(place, assemble, None), found, settings)


def _case(name: str, pair: Pair) -> Case:
    input, answer = pair
    if isinstance(input, Path) and not isinstance(answer, bytes):
        return Case(name, CaseFiles(input, answer))
    input = input.read_bytes() if isinstance(input, Path) else input
    answer = answer.read_bytes() if isinstance(answer, Path) else answer
    return Case(name, InlineCase(input, answer, f"the case {name}"))


def find_variants(folder: Path, languages: Sequence[Language]) -> list[Path]:
    """The solutions in a folder: not notes, headers, back-ups, or modules that others import."""
    paths = [
        path
        for path in (folder.iterdir() if folder.is_dir() else ())
        if (path.is_file() or not path.exists())  # a broken link must be noticed
        and not path.name.startswith("_")
        and _may_be_a_program(path.name)
        and (path.suffix or sources.is_executable(path))
    ]
    if len(paths) > 1:
        names = [path.name for path in paths if language_of(path, languages)]
        roles = Roles(names, lambda name: source_text(folder / name), lambda name: False)
        paths = [path for path in paths if path.name not in names or not roles.is_module(path.name)]
    return sorted(paths, key=lambda path: natural_order(path.name))


def _may_be_a_program(name: str) -> bool:
    return not JUNK.fullmatch(name) and not name.lower().endswith(_NOT_PROGRAMS)


def _programs(
    found: Description, settings: Settings, flags: Settings, languages: Sequence[Language]
) -> tuple[Programs, tuple[str, ...]]:
    """The problem's own programs, and the arguments that are written after its generator."""
    generator, words = _with_arguments(settings.get("generator"), found.folder)
    named = {role: settings[role] for role in PROGRAM_NAMES if role in settings}
    validators = named.pop("validator", ())
    validators = (validators,) if isinstance(validators, str) else validators
    named |= {"generator": generator} if words else {}
    named |= {"validator": validators[0]} if validators else {}
    paths = _find_programs(found, named, languages)
    for role in {"generator", "validator"} - flags.keys() if "spec" in flags else ():
        paths.pop(role, None)
    if reference := settings.get("reference"):
        paths["reference"] = _existing("reference", reference, found)
    others = [_program("validator", name, found) for name in validators[1:] if "validator" in paths]
    return Programs(**paths, other_validators=tuple(others)), words


def _task_type(settings: Settings, programs: Programs) -> TaskType:
    selected = [
        task for task in TASK_TYPES if settings.get(task.name) or getattr(programs, task.program, 0)
    ]
    return selected[-1] if selected else TASK_TYPES[0]


def _grading(settings: Settings) -> Grading:
    comparison = parse_comparison(settings["compare"], settings.get("tolerance"))
    return Grading(comparison, settings.get("checker_args", ()), settings.get("validator_args", ()))


def _with_arguments(command: str | None, folder: Path) -> tuple[str | None, tuple[str, ...]]:
    """A generator's file, and the arguments after it. The name of a file may hold spaces."""
    if not command or os.path.exists(folder / command):
        return command, ()
    file, *words = values.within("generator", values.generator_command, command)
    return file, tuple(words)


def _find_programs(
    problem: Description, settings: Settings, languages: Sequence[Language]
) -> dict[str, Path]:
    folder = problem.folder
    entries = os.listdir(folder) if problem.finds_programs and folder.is_dir() else []
    stems, programs = {one: os.path.splitext(one)[0].lower() for one in entries}, {}
    for role, names in PROGRAM_NAMES.items():
        if role in settings:
            programs[role] = _program(role, settings[role], problem)
            continue
        named = [folder / one for one, stem in stems.items() if stem in names]
        found = [path for path in named if language_of(path, languages)] or [
            path for path in named if _may_be_a_program(path.name)
        ]
        if len(found) > 1:
            both = " and ".join(sorted(path.name for path in found))
            raise UserError(f'{both} could each be the {role}; choose with {role} = "FILE"')
        if found:
            programs[role] = found[0]
    return programs


def _program(key: str, name: str, found: Description) -> Path:
    if name in found.assemblies:
        return found.assemblies[name].path
    if not (found.folder / name).exists():
        entries = os.listdir(found.folder) if found.folder.is_dir() else []
        raise UserError(f"{key}: no file '{name}'; {suggest(name, entries)}")
    return found.folder / name


def _command(name: str, keys: Settings, found: Description) -> GeneratorCommand:
    program, *arguments = keys.get("command") or ("?",)
    place = f"{shown(found.folder)}: commands: {name}"
    return GeneratorCommand(
        name, _program(place, program, found), tuple(arguments), keys.get("file")
    )


def _time_rule(settings: Settings, found: Description, cases: Sequence[Case]) -> TimeRule | None:
    if not (rule := settings.get("time_rule")):
        return None
    solutions = tuple(_existing("time_rule", name, found) for name in rule["solutions"])
    return TimeRule(
        solutions,
        tuple(cases),
        rule["multiplier"],
        rule.get("resolution", 1),
        settings.get("python"),
    )


def _subtasks(settings: Settings, cases: Sequence[Case]) -> Subtask | None:
    if not settings.get("subtasks"):
        return None
    from popzero.problems.subtasks import read_subtasks

    return read_subtasks(settings["subtasks"], [case.name for case in cases])


def _existing(key: str, name: str, found: Description) -> Path:
    home = found.solutions_folder or found.folder
    for path in (found.solutions.get(name), home / name, found.folder / name):
        if isinstance(path, Path) and (
            path.is_file() or (path.is_dir() and path.parent != found.folder)
        ):
            return path
    named = [path for path in home.glob("*.*") if path.stem == name]
    if key == "reference" and len(named) == 1:
        return named[0]
    there = os.listdir(home) if home.is_dir() else []
    raise UserError(f"{key}: no file '{name}' in {shown(home)}; {suggest(name, there)}")


def _check(problem: Problem, settings: Settings, found: Description) -> None:
    has_judge = problem.programs.checker or problem.programs.interactor
    if problem.task.name == "multi_pass" and not (
        has_judge and problem.convention is Convention.KATTIS
    ):
        raise UserError('multi_pass needs a checker or an interactor, and convention = "kattis"')
    if (
        (problem.makes_answers or "commands" in settings)
        and problem.uses_answers
        and not problem.programs.reference
    ):
        raise UserError('a solution must make its answers; add reference = "FILE"')
    if (
        found.finds_programs
        and problem.folder.is_dir()
        and not (problem.folder / "problem.toml").is_file()
    ):
        for name in filter(_MISNAMED_SETTINGS.fullmatch, os.listdir(problem.folder)):
            raise UserError(f"{name} would not be read; settings go in a file named problem.toml")
    for name in settings.get("expect", {}):
        _existing("expect", name, found)
    if problem.generated and not problem.can_generate:
        raise UserError(
            "[[generate]] needs a generator; add generate.py beside this file, or a spec"
        )
    if problem.generated and not problem.programs.reference and problem.uses_answers:
        raise UserError('[[generate]] needs a solution to answer it; add reference = "FILE"')
    if problem.groups and found.cases_folder in (None, found.folder):
        paths = [PurePosixPath(case.name) for case in problem.cases]
        known = {str(group) for path in paths for group in (path, *path.parents[:-1])}
        for name in sorted(problem.groups.keys() - known):
            raise UserError(f"groups: no folder or case '{name}'; {suggest(name, known)}")
    for name, count in Counter(case.name for case in problem.cases).items():
        if count > 1:
            raise UserError(f"two cases are named {name}; rename the file or change the seed")
