"""Starting a problem, with a solution file made from a template."""

import os
from pathlib import Path
from typing import NamedTuple

from popzero import files
from popzero.config.workspace import Workspace
from popzero.editing.write_problem import write_problem
from popzero.errors import UserError, suggest
from popzero.files import shown
from popzero.languages.table import Language, language_of
from popzero.layouts.description import Description
from popzero.layouts.load import find_variants

_PYTHON = b"""\
def main():
    pass


if __name__ == "__main__":
    main()
"""
_C = b"""\
#include <stdio.h>

int main(void) {
    return 0;
}
"""
_CPP = b"""\
#include <iostream>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
}
"""
_JAVA = b"""\
import java.io.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    }
}
"""
_BUILT_IN = {
    "python": _PYTHON,
    "pypy": _PYTHON,
    "c": _C,
    "cpp": _CPP,
    "java": _JAVA,
    "rust": b"fn main() {\n}\n",
    "javascript": b'const lines = require("fs").readFileSync(0, "utf8").split("\\n");\n',
}


class Template(NamedTuple):
    file_name: str
    content: bytes


def new_problem(
    workspace: Workspace, name: str, url: str | None, template: Template
) -> Description | Path:
    """Returns what was written: the problem, or only a first solution for cases that were there."""
    if url or not workspace.has_problem(name):
        problem = Description(name, {"url": url}, solutions={template.file_name: template.content})
        write_problem(workspace, problem)
        return problem
    folder = workspace.solutions / name
    path = folder / template.file_name
    if find_variants(folder, workspace.toolchain.languages) or not files.create(
        path, template.content
    ):
        raise UserError(f"the problem {name} exists already, in {shown(folder)}; pick another name")
    return path


def find_template(workspace: Workspace, language: str | None = None) -> Template:
    """The user's first template in this language, or in any; failing that, a built-in one."""
    languages = workspace.toolchain.languages
    wanted = _language_named(language, workspace) if language else None
    for name in workspace.settings.get("template", ()):
        path = workspace.root / os.path.expanduser(name)
        place = f"{shown(workspace.root / 'pyproject.toml')}: template"
        if not path.is_file():
            raise UserError(f"{place}: there is no file {shown(path)}; make it, or drop the key")
        if not (written_in := language_of(path, languages)):
            raise UserError(f"{place}: {name} needs the suffix of a language, such as .py")
        if wanted in (None, written_in):
            return Template(f"main{path.suffix}", path.read_bytes())
    wanted = wanted or _language_named("python", workspace)
    return Template(f"main{wanted.suffixes[0]}", _BUILT_IN.get(wanted.name, b""))


def _language_named(word: str, workspace: Workspace) -> Language:
    """By its name or by a suffix, so that cpp, c++ and .cc are all understood."""
    languages = workspace.toolchain.languages
    for row in reversed(languages):
        if word.lower() == row.name or f".{word.lower().lstrip('.')}" in row.suffixes:
            return row
    raise UserError(f"no language '{word}'; {suggest(word, (row.name for row in languages))}")
