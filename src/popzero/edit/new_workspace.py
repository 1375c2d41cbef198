"""The files of a new workspace."""

from pathlib import Path

from popzero.core import files
from popzero.core.errors import UserError
from popzero.languages.sources import files_under
from popzero.problems.config.workspace import is_workspace

_PYPROJECT = b"""\
[tool.popzero]
# Defaults for every problem; a problem.toml or a flag overrides them.
# time_limit = 2.0
# python = "pypy3"
# libraries = ["library"]
# template = "template.py"

[tool.pytest.ini_options]
testpaths = ["solutions"]
"""
_GITIGNORE = b".popzero/\n.benchmarks/\n.pytest_cache/\n__pycache__/\n"


def create_workspace(root: Path, with_examples: bool) -> list[Path]:
    """Returns the files that were there already, and so were left as they are."""
    if is_workspace(root):
        raise UserError(f"{root} is a workspace already; add a problem with `popzero new NAME`")
    if root.exists() and not root.is_dir():
        raise UserError(f"{root} is a file; name a folder")
    contents = {Path("pyproject.toml"): _PYPROJECT, Path(".gitignore"): _GITIGNORE}
    for part in ("solutions", "cases"):
        (root / part).mkdir(parents=True, exist_ok=True)
        if with_examples:
            for path in files_under(_examples() / part):
                contents[path.relative_to(_examples())] = path.read_bytes()
    kept = [root / name for name in contents if (root / name).exists()]
    for name, content in contents.items():
        if root / name not in kept:
            files.write_atomically(root / name, content)
    return kept


def _examples() -> Path:
    """Inside the package once it is installed; at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "examples" if (package / "examples").is_dir() else package.parents[1]
