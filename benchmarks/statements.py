"""How often the spec that is read from a statement is right. The data is not included.

    python -m benchmarks.statements DIR

Each Kattis package below DIR counts if it has an English statement and hidden inputs.
"""

import sys
from pathlib import Path

from popzero.core.errors import UserError
from popzero.spec.generate import generate
from popzero.spec.guess import guess_specs
from popzero.spec.parse import parse_spec
from popzero.spec.read import misfit_of
from popzero.spec.shapes import shapes_of
from popzero.spec.sizes import full_size
from popzero.spec.statement import read_statement

_MOST_CHECKED, _MOST_CHECKED_BYTES = 25, 300_000
_FACTOR = 3  # two inputs are about as large if their lengths differ by no more than this
_SLACK_BYTES = 20


def fault_of(statement: Path, package: Path) -> tuple[str, str]:
    """What is wrong with the reading, if anything, and the spec."""
    samples = [path.read_bytes() for path in sorted(package.glob("data/sample/*.in"))]
    text = statement.read_text("utf-8", errors="replace")
    reading = read_statement(text, samples, guess_specs(samples))
    if not reading:
        return "nothing was read", ""
    spec = parse_spec(reading.spec)
    hidden = sorted(package.glob("data/secret/**/*.in"), key=lambda path: -path.stat().st_size)
    small = [path for path in hidden if path.stat().st_size <= _MOST_CHECKED_BYTES]
    for path in [hidden[0], *small[:: len(small) // _MOST_CHECKED + 1]]:
        if misfit := misfit_of(spec, path.read_bytes()):
            return f"a hidden input does not fit: {misfit}", spec.text
    theirs = hidden[0].stat().st_size
    shapes = [shape for shape in shapes_of(spec) if shape in ("random", "many_tests")]
    try:
        ours = max(len(generate(spec, 1, full_size(spec), shape)) for shape in shapes)
    except UserError as error:
        return str(error), spec.text
    if max(ours, theirs) > _FACTOR * min(ours, theirs) + _SLACK_BYTES:
        return f"its largest input has {ours:,} bytes, and theirs has {theirs:,}", spec.text
    return "", spec.text


def main(top: Path) -> None:
    results = []
    for package in sorted(path.parent for path in top.rglob("problem.yaml")):
        statements = [*package.glob("*statement/problem.tex"), *package.glob("*statement/*.en.tex")]
        if statements and any(package.glob("data/secret/**/*.in")):
            fault, spec = fault_of(statements[0], package)
            results.append(not fault)
            print(f"{package.name}: {fault or 'right'}\n    {spec}", flush=True)
    print(f"{sum(results)} of {len(results)} are right")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
