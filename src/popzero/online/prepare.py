"""Getting a solution ready to send: its bundle, its file name, and what the judge may refuse."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from popzero.core import files
from popzero.core.cache import Cache
from popzero.core.errors import UserError
from popzero.core.hashing import short_hash
from popzero.core.model import Problem, Solution, Verdict
from popzero.languages.bundling import Bundle, BundlePlan
from popzero.languages.bundling.make import make_bundle
from popzero.languages.java import source as java
from popzero.languages.java.bundle import with_main_class
from popzero.languages.python.version import too_new
from popzero.languages.sources import file_names_in
from popzero.languages.table import is_python
from popzero.languages.toolchain import Toolchain
from popzero.online.destination import Destination, destination_of
from popzero.online.judges import codeforces
from popzero.online.model import Upload
from popzero.online.profile import Profile, as_on
from popzero.online.table import OnlineJudge, configured
from popzero.problems.config.settings import Settings


class Submission(NamedTuple):
    destination: Destination
    upload: Upload
    bundled: Solution  # the upload as a file of its own, which must pass whatever [expect] says
    toolchain: Toolchain  # for judging that file without the libraries
    sources: tuple[Path, ...]
    warnings: tuple[str, ...]
    errors: tuple[str, ...]  # why the judge would refuse it, even if it passes here
    named_files: str = ""  # those that its source names, and that this judge does not give it


class _Remarks(NamedTuple):
    warnings: list[str]
    errors: list[str]


def prepare_submission(
    solution: Solution, destination: Destination, toolchain: Toolchain, is_small: bool
) -> Submission:
    judge = destination.judge
    profile = as_on(judge, solution, toolchain)
    solution, toolchain = profile.solution, profile.toolchain
    plan = _plan_for(judge, is_small)
    bundle = make_bundle(solution, toolchain, plan)
    remarks = _Remarks([*profile.warnings, *bundle.warnings], list(bundle.faults))
    upload = _upload_of(profile, bundle, destination)
    if judge.java_class and upload.main_class not in ("", judge.java_class):
        upload = _with_java_class(upload, destination, remarks)
    sources = (solution.path, *bundle.inlined)
    if is_python(bundle.language):
        _check_python_version(sources, destination, remarks)
    remarks.errors.extend(_excess(upload.content, destination))
    path = _keep(upload, solution.path.suffix, toolchain.cache)
    problem, names = _with_the_judges_files(solution.problem, path, destination)
    bundled = solution._replace(
        path=path, problem=problem, expected=(Verdict.AC,), tolerated=(), expected_score=None
    )
    if bundle.left_in:
        toolchain = toolchain._replace(libraries=bundle.left_in)
    else:
        toolchain = toolchain._replace(alone=path)
    warnings, errors = map(tuple, remarks)
    return Submission(destination, upload, bundled, toolchain, sources, warnings, errors, names)


def bundle_to_paste(
    solution: Solution, toolchain: Toolchain, settings: Settings, is_small: bool
) -> Bundle:
    """It holds every library and keeps every name, but it is made to fit the problem's judge."""
    try:
        destination = destination_of(solution.problem, solution.problem.url, configured(settings))
    except UserError:
        return make_bundle(solution, toolchain, BundlePlan(is_small, defined=("ONLINE_JUDGE",)))
    judge = destination.judge
    bundle = make_bundle(solution, toolchain, _plan_for(judge, is_small)._replace(provided=()))
    warnings = [*bundle.warnings, *_excess(bundle.content, destination)]
    is_java = solution.path.suffix == ".java"
    if is_java and judge.java_class not in ("", java.main_class([solution.path])):
        warnings.append(f"{destination.title} runs the class {judge.java_class}; rename yours")
    return bundle._replace(warnings=tuple(warnings))


def _plan_for(judge: OnlineJudge, is_small: bool) -> BundlePlan:
    defined = tuple(macro.partition("=")[0] for macro in judge.macros)
    limit = judge.size_limit * 1024
    return BundlePlan(is_small, limit, judge.libraries, defined, undefined=("ONLINE_JUDGE",))


def _excess(content: bytes, destination: Destination) -> list[str]:
    limit = destination.judge.size_limit
    if not limit or len(content) <= limit * 1024:
        return []
    return [f"it has {len(content):,} bytes, over the limit of {limit} KiB at {destination.title}"]


def _check_python_version(
    sources: Sequence[Path], destination: Destination, remarks: _Remarks
) -> None:
    version = destination.judge.python_version
    for source in sources:
        for line, remark, fails in too_new(source.read_bytes(), version):
            reason = f"{remark}, and {destination.title} may have only {version}"
            (remarks.errors if fails else remarks.warnings).append(
                f"{files.shown(source)}:{line}: {reason}"
            )


def _with_the_judges_files(
    problem: Problem, source: Path, destination: Destination
) -> tuple[Problem, str]:
    """A source that needs files which the judge does not give must fail. Also names those files."""
    if "usaco.org" in destination.page or (problem.input_file and not problem.files_are_optional):
        return problem, ""
    if problem.files_are_optional:
        problem = problem._replace(input_file=None, output_file=None, files_are_optional=False)
    names = " and ".join(name for name in file_names_in(source) if "." in name)
    return problem._replace(offers_named_files=False), names


def _upload_of(profile: Profile, bundle: Bundle, destination: Destination) -> Upload:
    path, judge, language = profile.solution.path, destination.judge, profile.language
    name = profile.judges_name
    if judge.extension:
        name = name or codeforces.language_id(language, profile.standard)
    if (destination.remote or judge.extension) and not name and not judge.guesses_language:
        raise UserError(
            f'{judge.title}\'s name for {language} is not known; put {language} = "NAME" under '
            f"[tool.popzero.judges.{judge.name}.languages] in pyproject.toml"
        )
    main_class = java.main_class([path]) if path.suffix == ".java" else ""
    file_name = java.file_name(path) if main_class else _file_name(path, bundle)
    return Upload(file_name, bundle.content, name, main_class)


def _with_java_class(upload: Upload, destination: Destination, remarks: _Remarks) -> Upload:
    old, new = upload.main_class, destination.judge.java_class
    rule = f"{destination.title} runs the class {new}"
    if not (text := upload.text and with_main_class(upload.text, old, new)):
        remarks.errors.append(f"{rule}, and that name is taken; rename {old} to it")
        return upload
    remarks.warnings.append(f"{rule}, so {old} is renamed to that in what is sent")
    return upload._replace(file_name=f"{new}.java", content=text.encode(), main_class=new)


def _keep(upload: Upload, suffix: str, cache: Cache) -> Path:
    """Write it to a folder of its own, where nothing else can be imported."""
    folder = f"bundles/{short_hash(upload.file_name, upload.content)[:12]}"
    return cache.write(f"{folder}/{Path(upload.file_name).with_suffix(suffix)}", upload.content)


def _file_name(path: Path, bundle: Bundle) -> str:
    stem = re.sub(r"[^\w+.-]", "_", path.stem, flags=re.ASCII).lstrip("_+.-") or "solution"
    if not is_python(bundle.language):
        return stem + path.suffix.lower()
    # On the judge, a file named heapq.py would import itself.
    return "solution.py" if stem in sys.stdlib_module_names else f"{stem}.py"
