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
    warnings = (*bundle.warnings, *too_new_here)
    return Submission(
        destination, upload, bundled, toolchain._replace(alone=path), sources, warnings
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
