"""Keeping a program's output from acting as a command in the log of GitHub Actions."""

import os
import re


def is_on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def inert(line: str) -> str:
    """The runner obeys `::` at the start of a line, and `##[` anywhere. JSON reads the same."""
    if not is_on_github():
        return line
    return re.sub(r"(?m)^(\s*)::", r"\1\\u003a:", line).replace("##[", r"#\u0023[")
