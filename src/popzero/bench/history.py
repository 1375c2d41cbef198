"""A solution as it was at a git revision, and whether it has become slower since."""

import contextlib
import os
import shutil
from pathlib import Path

from popzero import files, stats
from popzero.bench.rounds import Benchmark, Change
from popzero.errors import UserError
from popzero.fingerprint import Dependencies
from popzero.judge.worker import Worker
from popzero.languages import sources
from popzero.languages.program import CompileError, last_line, stderr_of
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
    language = sources.identify(path, toolchain.languages)[0]
    try:
        today = worker.build(solution.path, solution.python).dependencies
    except CompileError:
        today = Dependencies((str(path),))
    used = [Path(one).resolve() for one in today.files]
    # Where nothing can tell what it reads, all that git tracks in those folders counts.
    unseen = [Path(one).resolve() for one in (*today.folders, *today.run_folders)]
    places = [
        place for place in (path.parent, *libraries, *used, *unseen) if place.is_relative_to(top)
    ]
    listing = _git(["ls-tree", "-rz", "--name-only", commit, "--", *map(str, places)], top, worker)
    tracked = [top / name for name in os.fsdecode(listing).split("\0") if name]
    if path not in tracked:
        return f"did not exist at {revision}"
    used += [file for file in tracked if any(map(file.is_relative_to, unseen))]

    copy = worker.runner.scratch / "history" / files.short_hash(path)
    old = copy / path.relative_to(top)
    for file in tracked:
        if file in used or file.suffix in (*language.suffixes, *_HEADERS):
            name = file.relative_to(top)
            content = _git(["cat-file", "blob", f"{commit}:{name.as_posix()}"], top, worker)
            files.write_atomically(copy / name, content)
            (copy / name).chmod(0o755)
    if all(_same(file, copy / file.relative_to(top)) for file in used if file.is_relative_to(top)):
        return f"is unchanged since {revision}"
    # Beside the old source, the old libraries are found before today's.
    for folder in libraries:
        if folder.is_relative_to(top) and (old_folder := copy / folder.relative_to(top)).is_dir():
            for file in sources.files_under(old_folder):
                if not (beside := old.parent / file.relative_to(old_folder)).exists():
                    files.write_atomically(beside, file.read_bytes())
    past = solution._replace(path=old, name=f"{solution.name} at {revision}")
    with contextlib.suppress(CompileError):  # the warm-up reports that
        read = worker.build(old, past.python).dependencies.files
        for file in (Path(one).resolve() for one in read):
            then = copy / file.relative_to(top) if file.is_relative_to(top) else file
            if file in tracked and then.is_file() and not _same(file, then):
                raise UserError(
                    f"--against: {files.shown(file)} has changed, but it is named by an absolute "
                    "path, so the old one cannot be used; list its folder under libraries"
                )
    return past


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
