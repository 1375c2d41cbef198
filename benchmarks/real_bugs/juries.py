"""Trials from Kattis packages: the jury's wrong submissions, and pairs of its accepted ones."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.real_bugs.trial import Trial, output_of

_SUFFIXES = (".cpp", ".cc", ".c", ".py")  # the order in which a reference is chosen
_VALIDATORS = ("input_validators", "input_format_validators")
Passes = Callable[[Path, str], bool]


class Package:
    """Three copies of a package, with only its samples.

    `whole` has its statement and its input validators, `stated` has only the statement, and
    `blind` has neither.
    """

    def __init__(self, source: Path, work: Path) -> None:
        self.name = f"{source.parent.name}/{source.name}"
        self.whole, self.blind = work / "whole" / self.name, work / "blind" / self.name
        self.stated = work / "stated" / self.name
        left_out = {
            self.whole: (),
            self.stated: _VALIDATORS,
            self.blind: ("*statement", *_VALIDATORS),
        }
        for copy, names in left_out.items():
            if not copy.exists():
                shutil.copytree(
                    source, copy, ignore=shutil.ignore_patterns("secret", "gen*", *names)
                )
        self._validators = list(_validators_of(self.whole, work / "validators" / self.name))

    def allows(self, input: bytes) -> bool:
        return all(output_of(argv, input).returncode == 42 for argv in self._validators)

    @property
    def is_usable(self) -> bool:
        samples = [path.read_bytes() for path in self.whole.glob("data/sample/*.in")]
        return bool(self._validators and samples) and all(map(self.allows, samples))

    def submissions(self, passes: Passes, *verdicts: str) -> Iterator[str]:
        """Those that pass the samples."""
        for suffix in _SUFFIXES:
            for verdict in verdicts:
                for path in sorted(self.blind.glob(f"submissions/{verdict}/*{suffix}")):
                    name = path.relative_to(self.blind).as_posix()
                    if passes(self.blind, name):
                        yield name


def trials(top: Path, work: Path, passes: Passes) -> Iterator[tuple[str, Trial]]:
    for settings in sorted(top.rglob("problem.yaml")):
        if not any(settings.parent.glob("submissions/wrong_answer/*")):
            continue
        package = Package(settings.parent, work)
        accepted = package.submissions(passes, "accepted")
        if not package.is_usable or not (reference := next(accepted, None)):
            continue
        trial = partial(Trial, reference=reference, allows=package.allows)
        for wrong in package.submissions(passes, "wrong_answer", "run_time_error"):
            yield "validator", trial(f"{package.name}/{wrong}", package.whole, wrong)
            yield "statement", trial(f"{package.name}/{wrong}", package.stated, wrong)
            yield "samples", trial(f"{package.name}/{wrong}", package.blind, wrong)
        if other := next(accepted, None):
            yield "jury_pairs", trial(f"{package.name}/{other}", package.blind, other)


def _validators_of(package: Path, work: Path) -> Iterator[list[str | Path]]:
    work.mkdir(parents=True, exist_ok=True)
    for folder in _VALIDATORS:
        for path in sorted((package / folder).rglob("*.*")):
            made = work / f"{path.name}.made"
            if path.suffix == ".py":
                yield [sys.executable, path]
            elif path.suffix == ".ctd":
                _make(made, [sys.executable, "-m", "checktestdata", path, "--convert", made])
                yield [sys.executable, made]
            elif path.suffix in (".cc", ".cpp"):
                _make(made, ["g++", "-O1", "-w", "-o", made, path])
                yield [made] if made.exists() else ["false"]


def _make(target: Path, argv: list[str | Path]) -> None:
    if not target.exists():
        subprocess.run(argv, capture_output=True)
