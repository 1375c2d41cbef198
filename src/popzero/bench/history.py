"""A solution as it was at a git revision, and whether it has become slower since."""

import os
import shutil
from pathlib import Path

from popzero import files, stats
from popzero.bench.rounds import Benchmark, Change
from popzero.errors import UserError
from popzero.judge.worker import Worker
from popzero.languages import sources
from popzero.languages.program import last_line, stderr_of
from popzero.languages.toolchain import TOOL_LIMITS
from popzero.model import OVER_A_LIMIT, Solution
from popzero.process.runner import RunRequest

_HEADERS = (".h", ".hpp", ".hh")


def change_in(benchmark: Benchmark, past: Solution, revision: str, threshold: float) -> Change:
    then, now = sorted(benchmark.timings, key=lambda timing: timing.solution != past)
    if not (then.samples_s and now.samples_s):
        is_over_a_limit = bool(then.samples_s) and now.result.verdict in OVER_A_LIMIT
        return Change(now.solution, revision, None, is_over_a_limit)
    ratio = stats.ratio(now.samples_s, then.samples_s)
    return Change(now.solution, revision, ratio, ratio.low > 1 and ratio.value > 1 + threshold)


def past_version(solution: Solution, revision: str, worker: Worker) -> Solution | str:
    """The solution at that revision, with its local imports; or why there is nothing to compare."""
    if os.path.isfile(revision) or revision.startswith(f"{solution.problem.name}/"):
        raise UserError(
            f"--against takes a git revision here; to race {revision}, name it as a target"
        )
    path = solution.path.resolve()
    top = Path(_text(_git(["rev-parse", "--show-toplevel"], path.parent, worker)))
    asked = ["rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
    commit = _text(_git(asked, top, worker, f"git knows no revision '{revision}'"))
    toolchain = worker.builder.toolchain
    libraries = [folder.resolve() for folder in toolchain.libraries]
    language, members = sources.identify(path, toolchain.languages)
    used = sources.with_imports(members, language, libraries)
    places = [place for place in (path.parent, *libraries, *used) if place.is_relative_to(top)]
    listing = _git(["ls-tree", "-rz", "--name-only", commit, "--", *map(str, places)], top, worker)
    tracked = [top / name for name in os.fsdecode(listing).split("\0") if name]
    if path not in tracked:
        return f"did not exist at {revision}"

    copy = worker.runner.scratch / "history" / files.fingerprint(path)
    old = copy / path.relative_to(top)
    for file in tracked:
        if file in used or file.suffix in (*language.suffixes, *_HEADERS):
            name = file.relative_to(top)
            content = _git(["cat-file", "blob", f"{commit}:{name.as_posix()}"], top, worker)
            files.write_atomically(copy / name, content)
    old.chmod(0o755)
    if all(_same(file, copy / file.relative_to(top)) for file in used if file.is_relative_to(top)):
        return f"is unchanged since {revision}"
    # Beside the old source, the old libraries are found before today's.
    for folder in libraries:
        if folder.is_relative_to(top) and (old_folder := copy / folder.relative_to(top)).is_dir():
            for file in sources.files_under(old_folder):
                if not (beside := old.parent / file.relative_to(old_folder)).exists():
                    files.write_atomically(beside, file.read_bytes())
    return solution._replace(path=old, name=f"{solution.name} at {revision}")


def _same(file: Path, other: Path) -> bool:
    return other.is_file() and files.sha256(file) == files.sha256(other)


def _git(arguments: list[str], cwd: Path, worker: Worker, message: str = "") -> bytes:
    if not (git := shutil.which("git")):
        raise UserError("--against needs git; install it")
    streams = worker.runner.scratch / "git.out", worker.runner.scratch / "git.err"
    request = RunRequest([git, "--literal-pathspecs", *arguments], TOOL_LIMITS, cwd, *streams)
    if not worker.runner.run(request).succeeded:
        cause = message or f"{files.shown(cwd)}: {last_line(stderr_of(request))}"
        raise UserError(f"--against: {cause}")
    return request.stdout.read_bytes()


def _text(printed: bytes) -> str:
    return os.fsdecode(printed).rstrip("\r\n")
