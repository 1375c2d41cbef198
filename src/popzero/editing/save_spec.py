"""Writing a spec to problem.toml."""

from popzero import files
from popzero.config.settings import FORMAT, read_problem_settings
from popzero.encoding import edited
from popzero.errors import UserError
from popzero.model import Problem


def save_spec(problem: Problem, spec: str, may_replace: bool) -> None:
    """The rest of the file stays as it is."""
    import tomlkit

    path = problem.settings_file
    if read_problem_settings(path).get("spec", spec) != spec and not may_replace:
        raise UserError(f"{files.shown(path)} has another spec; add --force to replace it")

    def add_spec(text: str) -> str:
        document = tomlkit.parse(text)
        document["spec"] = spec
        return tomlkit.dumps(document)

    if not files.create(path, add_spec(f"format = {FORMAT}\n").encode()):
        files.rewrite(path, edited(path.read_bytes(), add_spec))
