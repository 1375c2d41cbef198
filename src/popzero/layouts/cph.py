"""Competitive Companion's JSON in a file: as it was sent, or as CPH keeps it, in a .prob file."""

import re
from dataclasses import replace

from popzero.config import values
from popzero.layouts.companion import parse_json, read_payload
from popzero.layouts.description import ProblemDescription
from popzero.layouts.package import Package
from popzero.layouts.parts import sources_in


def read(package: Package) -> list[ProblemDescription]:
    """CPH's files, beside the sources that they belong to."""
    return [
        problem
        for path in package.files
        if path.endswith(".prob")
        for problem in values.within(path, lambda name: read_file(package, name), path)
    ]


def read_file(package: Package, path: str) -> list[ProblemDescription]:
    """A contest may be saved as a list."""
    document = parse_json(package.text(path).encode())
    payloads = document if isinstance(document, list) and document else [document]
    return [_describe(package, payload) for payload in payloads]


def _describe(package: Package, payload: object) -> ProblemDescription:
    problem = read_payload(payload).problem
    assert isinstance(payload, dict)
    if not re.match(r"https?://", problem.settings["url"]):  # CPH's own problems have a path there
        problem = replace(problem, settings={**problem.settings, "url": None})
    # Only a file in the package is copied: the path is wherever CPH once saw it.
    source = re.split(r"[/\\]", str(payload.get("srcPath")))[-1]
    if source in sources_in(package):
        problem = replace(problem, solutions={source: package.files[source]})
    if checker := payload.get("customCheckerPath"):
        problem = problem.warned(
            f"CPH's checker {checker} is left out, so only the stored answers are accepted; "
            "rewrite it as check.py",
        )
    return problem
