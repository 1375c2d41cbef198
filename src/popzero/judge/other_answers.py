"""Outputs that the user has accepted, beside the stored answer of their case.

Each is named by a hash of the input and that answer, so it no longer counts once either is edited.
"""

from pathlib import Path

from popzero.core import files
from popzero.core.hashing import file_hash, short_hash
from popzero.core.model import CaseFiles, Problem

FORMAT = 1


def accepted_outputs(problem: Problem, case: CaseFiles) -> list[Path]:
    """`case` has been cleaned."""
    return sorted(problem.other_answers.glob(f"{_name(case)}.*.v{FORMAT}"))


def accept(problem: Problem, case: CaseFiles, output: bytes) -> Path:
    path = problem.other_answers / f"{_name(case)}.{short_hash(output)[:8]}.v{FORMAT}"
    files.create(path, output)
    return path


def _name(case: CaseFiles) -> str:
    return short_hash([file_hash(path) for path in case if path])[:12]
