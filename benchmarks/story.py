"""Measure the variants again, and rewrite the tables and plots of docs/pop0.md."""

import re
import tempfile
from pathlib import Path

from benchmarks.measure import POPZERO, REPOSITORY, Command, cost_of

PAGE = REPOSITORY / "docs" / "pop0.md"
LADDER = ("textbook", "naive", "deque", "pruned", "fast")
# In the page, <!-- bench PROBLEM OPTION... --> and <!-- end --> enclose what that command wrote.
REGION = re.compile(r"(<!-- bench (\w+) (.*?) -->\n).*?(<!-- end -->)", re.DOTALL)


def measured(region: re.Match[str]) -> str:
    opening, problem, options, closing = region.groups()
    targets = [f"{problem}/{variant}" for variant in LADDER]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table.md"
        argv = [*POPZERO, "bench", *targets, *options.split(), "--markdown", str(table), "--force"]
        cost_of(Command(argv, REPOSITORY))
        return f"{opening}{table.read_text()}{closing}"


if __name__ == "__main__":
    PAGE.write_text(REGION.sub(measured, PAGE.read_text()))
