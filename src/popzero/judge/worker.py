"""What one thread judges with."""

from dataclasses import dataclass
from pathlib import Path

from popzero.languages.builder import Builder
from popzero.languages.program import Program
from popzero.model import CaseFiles
from popzero.once import Once
from popzero.process.runner import Runner


@dataclass(frozen=True)
class Worker:
    """It has a supervisor of its own, and shares the built programs and cases with the others."""

    runner: Runner
    builder: Builder
    ready_cases: Once[CaseFiles]

    def build(self, path: Path, python: str | None = None, debug: bool = False) -> Program:
        return self.builder.build(path, self.runner, python, debug)

    @property
    def cache(self) -> Path:
        return self.builder.toolchain.cache
