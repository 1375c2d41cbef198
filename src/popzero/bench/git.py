"""Asking git about a file's past."""

import difflib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from popzero.core import files
from popzero.core.errors import UserError
from popzero.languages.program import last_line, stderr_of
from popzero.languages.toolchain import TOOL_LIMITS
from popzero.process.runner import Runner, RunRequest

_SIMILAR = 0.5  # as in git's own search for renamed files


class Repository:
    def __init__(self, file: Path, runner: Runner) -> None:
        self._runner, self.top = runner, file.parent
        self.top = Path(self._text("rev-parse", "--show-toplevel"))

    def commit(self, revision: str) -> str:
        asked = "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        hint = "; commit the solution first" if revision == "HEAD" else ""
        return self._text(*asked, error=f"git knows no revision '{revision}'{hint}")

    def files_at(self, commit: str, places: Iterable[Path]) -> list[Path]:
        return self._paths("ls-tree", "-rz", "--name-only", commit, "--", *self._inside(places))

    def content(self, commit: str, file: Path) -> bytes:
        return self._ask("cat-file", "blob", f"{commit}:{file.relative_to(self.top).as_posix()}")

    def last_commits(self, count: int, file: Path, others: Iterable[Path]) -> dict[str, str]:
        """Those that changed any of these files, each with its subject. The oldest comes first."""
        paths = self._inside([file, *self._earlier_names(file), *others])
        lines = self._text("log", f"-{count}", "--format=%h %s", "--", *paths).split("\n")
        return {line.split()[0]: line.partition(" ")[2] for line in reversed(lines) if line}

    def name_at(self, commit: str, file: Path) -> Path | None:
        """Where the file was then. A rename is found even if git has not been told of it yet."""
        if self.files_at(commit, [file]):
            return file
        names = self._earlier_names(file)
        if found := names and self.files_at(commit, names):
            return next(name for name in names if name in found)
        gone = self._paths("diff", "-z", "--name-only", "--no-renames", "--diff-filter=D", commit)
        words = file.read_bytes().split()
        likeness = {
            old: difflib.SequenceMatcher(None, words, self.content(commit, old).split()).ratio()
            for old in gone
            if old.suffix == file.suffix and (old.parent == file.parent or old.name == file.name)
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        return best if best and likeness[best] >= _SIMILAR else None

    def _earlier_names(self, file: Path) -> list[Path]:
        """git also follows copies, but a file that is still here was not renamed."""
        logged = self._paths("log", "-z", "--follow", "--name-only", "--format=", "--", str(file))
        return [name for name in dict.fromkeys(logged) if not name.exists()]

    def _inside(self, places: Iterable[Path]) -> list[str]:
        return [str(place) for place in places if place.is_relative_to(self.top)]

    def _paths(self, *arguments: str) -> list[Path]:
        return [self.top / name for name in self._text(*arguments).split("\0") if name]

    def _text(self, *arguments: str, error: str = "") -> str:
        return os.fsdecode(self._ask(*arguments, error=error)).rstrip("\r\n")

    def _ask(self, *arguments: str, error: str = "") -> bytes:
        if not (git := shutil.which("git")):
            raise UserError("comparing with the past needs git; install it")
        streams = self._runner.scratch / "git.out", self._runner.scratch / "git.err"
        argv = [git, "--literal-pathspecs", *arguments]
        request = RunRequest(argv, TOOL_LIMITS, self.top, *streams)
        if not self._runner.run(request).succeeded:
            raise UserError(error or f"{files.shown(self.top)}: {last_line(stderr_of(request))}")
        return request.stdout.read_bytes()
