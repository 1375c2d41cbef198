"""What a search found, and taking a part of it."""

import fnmatch
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from popzero.config.template import UNTOUCHED, Templates
from popzero.config.workspace import Workspace
from popzero.errors import UserError
from popzero.files import relative
from popzero.layouts.description import Skipped
from popzero.model import Solution, group_by


class Found(NamedTuple):
    """What the targets name: the solutions to judge, and all that is left out."""

    solutions: list[Solution]
    skipped: list[Skipped]

    @property
    def errors(self) -> list[str]:
        """One for each thing that is broken."""
        return list(dict.fromkeys(one.reason for one in self.skipped if one.is_error))

    def without(self, patterns: Sequence[str]) -> "Found":
        """A pattern matches a problem's name, or the path or the name of a file or a folder."""

        globs = [relative(Path(one)) if os.path.isabs(one) else one for one in patterns]
        globs = [re.sub(r"^(\./|\*\*/)+|(/\*\*|/)+$", "", one) for one in globs]
        globs += [
            f"*/{new}" for old, new in zip(patterns, globs, strict=True) if old.startswith("**/")
        ]

        def is_excluded(path: Path, problem: str = "") -> bool:
            parts = relative(path).split("/")
            names = [problem, *parts, *("/".join(parts[: end + 1]) for end in range(len(parts)))]
            return any(fnmatch.filter(filter(None, names), one) for one in globs)

        if not patterns:
            return self
        out = dict.fromkeys(
            one for one in self.solutions if is_excluded(one.path, one.problem.name)
        )
        paths = [one.path for one in out] + [
            one.path for one in self.skipped if is_excluded(one.path)
        ]
        skipped = [one for one in self.skipped if not is_excluded(one.path)]
        skipped += [Skipped(path, "--exclude matches it", is_excluded=True) for path in paths]
        return Found([one for one in self.solutions if one not in out], skipped)

    def without_templates(self, workspace: Workspace, named: Sequence[str]) -> "Found":
        """Leave out untouched templates, unless the user named that file or only that problem."""
        templates, kept = Templates(workspace), set(map(os.path.abspath, named))
        out = [
            one for one in self.solutions if str(one.path) not in kept and templates.made(one.path)
        ]
        if named and len(out) == len(self.solutions) and len({one.problem for one in out}) == 1:
            return self
        skipped = [Skipped(one.path, UNTOUCHED) for one in out]
        return Found([one for one in self.solutions if one not in out], self.skipped + skipped)

    def shard(self, index: int, count: int) -> "Found":
        """The problems go to the shards in turn. The first shard is 1."""
        problems = group_by(self.solutions, lambda one: one.problem)[index - 1 :: count]
        return self._replace(solutions=[one for group in problems for one in group])

    def required(self) -> "Found":
        """Raises UserError if there is nothing to judge."""
        if self.solutions:
            return self
        if errors := self.errors:
            more = f"\n{len(errors) - 1} more are broken; see `popzero list`" if errors[1:] else ""
            raise UserError(errors[0] + more)
        if not self.skipped:
            raise UserError("nothing to run: add a solution under solutions/<problem>/")
        first = max(
            self.skipped, key=lambda one: (one.is_ambiguous or one.is_refused, one.path.is_file())
        )
        raise UserError(
            f"nothing to run: {relative(first.path)} is left out ({first.reason})\n"
            "`popzero list` says more; `popzero run FILE --cases DIR` judges any file"
        )
