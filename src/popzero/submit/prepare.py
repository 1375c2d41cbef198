"""Getting a solution ready to send: its bundle, its file name, and what the judge may refuse."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from popzero import files
from popzero.bundle import Bundle
from popzero.bundle.make import make_bundle
from popzero.cache import Cache
from popzero.errors import UserError
from popzero.languages import java
from popzero.languages.sources import file_names_in
from popzero.languages.table import is_python
from popzero.languages.toolchain import Toolchain
from popzero.model import Solution, Verdict
from popzero.submit.destination import Destination
from popzero.submit.model import Upload
from popzero.submit.python_version import too_new


class Submission(NamedTuple):
    destination: Destination
    upload: Upload
    bundled: Solution  # the upload as a file of its own, which must pass whatever [expect] says
    toolchain: Toolchain  # for judging that file without the libraries
    sources: tuple[Path, ...]
    warnings: tuple[str, ...]
    named_files: str = ""  # those that its source names, and that this judge does not give it

    @property
    def size_error(self) -> str | None:
        size, limit = len(self.upload.content), self.destination.judge.size_limit
        if not limit or size <= limit * 1024:
            return None
        return f"it has {size:,} bytes, over the limit of {limit} KiB at {self.destination.title}"


def prepare_submission(
    solution: Solution, destination: Destination, toolchain: Toolchain
) -> Submission:
    bundle = make_bundle(solution, toolchain)
    upload = _upload_of(solution, bundle, destination)
    path = _keep(upload, solution.path.suffix, toolchain.cache)
    sources = solution.path, *bundle.inlined
    version = destination.judge.python_version
    too_new_here = (
        f"{files.shown(source)}:{line}: {remark}, and {destination.title} may have only {version}"
        for source in (sources if is_python(bundle.language) else ())
        for line, remark in too_new(source.read_bytes(), version)
    )
    bundled = solution._replace(path=path, expected=(Verdict.AC,))
    # Judged as it will be there: a source that needs files which the judge does not give must fail.
    problem, names = solution.problem, ""
    if "usaco.org" not in destination.page and (
        problem.files_are_optional or not problem.input_file
    ):
        names = " and ".join(name for name in file_names_in(path) if "." in name)
        problem = (
            problem._replace(input_file=None, output_file=None)
            if problem.files_are_optional
            else problem
        )
        bundled = bundled._replace(problem=problem._replace(offers_named_files=False))
    warnings = (*bundle.warnings, *too_new_here)
    return Submission(
        destination, upload, bundled, toolchain._replace(alone=path), sources, warnings, names
    )


def _upload_of(solution: Solution, bundle: Bundle, destination: Destination) -> Upload:
    path, judge, language = solution.path, destination.judge, bundle.language.name
    if is_python(bundle.language) and "pypy" in Path(solution.python or "").name:
        language = "pypy"
    if destination.remote and language not in judge.languages and not judge.guesses_language:
        raise UserError(
            f'{judge.title}\'s name for {language} is not known; put {language} = "NAME" under '
            f"[tool.popzero.judges.{judge.name}.languages] in pyproject.toml"
        )
    main_class = java.main_class([path]) if path.suffix == ".java" else ""
    name = java.file_name(path) if main_class else _file_name(path, bundle)
    return Upload(name, bundle.content, judge.languages.get(language, ""), main_class)


def _keep(upload: Upload, suffix: str, cache: Cache) -> Path:
    """Write it to a folder of its own, where nothing else can be imported."""
    folder = f"bundles/{files.short_hash(upload.file_name, upload.content)[:12]}"
    return cache.write(f"{folder}/{Path(upload.file_name).with_suffix(suffix)}", upload.content)


def _file_name(path: Path, bundle: Bundle) -> str:
    stem = re.sub(r"[^\w+.-]", "_", path.stem, flags=re.ASCII).lstrip("_+.-") or "solution"
    if not is_python(bundle.language):
        return stem + path.suffix.lower()
    # On the judge, a file named heapq.py would import itself.
    return "solution.py" if stem in sys.stdlib_module_names else f"{stem}.py"
