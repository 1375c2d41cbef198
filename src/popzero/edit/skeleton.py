"""Starting one of a problem's own programs from a skeleton that already works."""

from pathlib import Path

from popzero.core import files
from popzero.core.errors import UserError
from popzero.core.model import Solution
from popzero.problems.config.template import Template
from popzero.problems.roles import USUAL_NAMES, Role

ROLES = ("checker", "interactor", "generator", "brute")


def write_skeleton(solution: Solution, role: str, template: Template) -> Path:
    """A brute force starts from the template, and lies beside the solution."""
    problem = solution.problem
    place, prefix = problem.storage.new_cases
    is_flat = bool(prefix) or place.suffix == ".prob"
    start = f"{solution.path.stem}_" if is_flat else ""
    if role == "brute":
        path = solution.path.with_name(f"{start}brute{template.suffix}")
        content = template.filled(
            {"name": problem.name, "title": problem.page.title, "url": problem.page.url}
        )
    elif there := getattr(problem.programs, role):
        raise UserError(f"{problem.name} has a {role} already: {files.shown(there)}")
    else:
        name = f"{start}{role}" if is_flat else USUAL_NAMES[Role(role)][0]
        folder = solution.path.parent if is_flat else problem.folder
        path = folder / f"{name}.py"
        content = (Path(__file__).parent / "skeletons" / f"{role}.txt").read_bytes()
    if not files.create(path, content):
        raise UserError(f"{files.shown(path)} exists already, and is kept")
    return path
