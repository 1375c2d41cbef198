"""The bundle as a judge gets it: a file name, a language, and the content."""

import re
import sys
from pathlib import Path

from popzero import files
from popzero.bundle.model import Bundle, is_python
from popzero.errors import UserError
from popzero.languages import java
from popzero.model import Solution
from popzero.submit.destination import Destination
from popzero.submit.model import Upload


def upload_of(solution: Solution, bundle: Bundle, destination: Destination) -> Upload:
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


def keep(upload: Upload, suffix: str, cache: Path) -> Path:
    """Write it to a folder of its own, where nothing else can be imported."""
    folder = cache / "bundles" / files.fingerprint(upload.file_name, upload.content)[:12]
    path = (folder / upload.file_name).with_suffix(suffix)
    files.write_atomically(path, upload.content)
    return path


def _file_name(path: Path, bundle: Bundle) -> str:
    stem = re.sub(r"[^\w+.-]", "_", path.stem, flags=re.ASCII).lstrip("_+.-") or "solution"
    if not is_python(bundle.language):
        return stem + path.suffix.lower()
    # On the judge, a file named heapq.py would import itself.
    return "solution.py" if stem in sys.stdlib_module_names else f"{stem}.py"
