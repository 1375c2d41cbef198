import ast
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from popzero.languages.python.bundle import literal

QUOTES = "A = '''a \"\"\" \\''' '''\nB = \"\"\"b ''' \\\\\"\"\"\nC = r'\\d' '\\\n'\n"
LIBRARY = {
    "pyproject.toml": '[tool.popzero]\nlibraries = ["lib"]',
    "heapq.py": "raise SystemExit('the standard library comes first')",
    "beside.py": """
        NAME = "beside"
        if __name__ == "__main__":
            import unused
            print("not main")
    """,
    "unused.py": "UNUSED = 1",
    "lib/beside.py": "NAME = 'hidden by the one beside the solution'",
    "lib/late.py": "print('late is loaded'); NAME = 'late'",
    "lib/named.py": "NAME = 'named'",
    "lib/quotes.py": QUOTES.encode(),
    "lib/latin.py": "# coding: latin-1\r\nNAME = 'é'".encode("latin-1"),
    "lib/marked.py": "NAME = '日本'".encode("utf-8-sig"),
    "lib/graph/__init__.py": "from .edges import Edge\n__all__ = ['Edge', 'starred']",
    "lib/graph/anchored.py": "NAME = 'anchored'",
    "lib/graph/starred.py": "NAME = 'starred'",
    "lib/graph/edges.py": """
        from __future__ import annotations
        from dataclasses import dataclass
        from typing import ClassVar
        @dataclass
        class Edge:
            kinds: ClassVar[int] = 0
            to: Edge | None
    """,
    "lib/graph/deep/__init__.py": "",
    "lib/graph/deep/walk.py": "from .. import edges\nfrom ..edges import Edge as E\nNAME = 'walk'",
    "lib/space/inner/leaf.py": "def f(a: int): pass\nNAME = f.__annotations__['a'].__name__",
    "space/twig.py": "NAME = 'twig'",
    "lib/ping.py": "import pong\nNAME = 'ping'\ndef other(): return pong.NAME",
    "lib/pong.py": "import ping\nNAME = 'pong'",
    "a.py": '''\
        #!/usr/bin/env python3
        """The docstring."""
        from __future__ import annotations; import beside
        import heapq, importlib, pickle
        import graph.deep.walk, ping as p, quotes, latin, marked
        from graph import *
        from space import twig
        from space.inner.leaf import NAME

        def main(argument: undefined = None):
            print("before late")
            import late
            print(beside.NAME, late.NAME, graph.deep.walk.NAME, p.other(), starred.NAME, twig.NAME)
            print(NAME, __doc__, ascii(latin.NAME + marked.NAME), heapq.nsmallest(1, [2, 1]))
            print(pickle.loads(pickle.dumps(Edge(None))), importlib.import_module("named").NAME)
            print(len(quotes.A), len(quotes.B), quotes.C)
            print(importlib.import_module(".anchored", package="graph").NAME)

        if __name__ == "__main__":
            main()
    ''',
}
PRINTS = """\
before late
late is loaded
beside late walk pong starred twig
int The docstring. '\\xe9\\u65e5\\u672c' [1]
Edge(to=None) named
10 7 \\d
anchored
"""


def bundle(project, *arguments):
    finished = project.popzero("bundle", *arguments, "-o", "../alone/whole.py", "--force")
    assert finished.status == 0, finished.err
    return project.root.parent / "alone/whole.py"


def output_of(path, python=sys.executable):
    return subprocess.run([python, "-I", path], capture_output=True, text=True, check=True).stdout


def other_pythons():
    """Those of the oldest judges, where this machine has them."""
    found = filter(None, map(shutil.which, ("pypy3", "python3.8")))
    return [
        one for one in found if subprocess.run([one, "-V"], capture_output=True).returncode == 0
    ]


def test_every_kind_of_import_works_as_it_does_under_run(project):
    project.write(LIBRARY | {"tests/1.in": "", "tests/1.out": PRINTS})
    assert project.popzero("run", "a.py").status == 0
    whole = bundle(project, "a.py")
    for python in (sys.executable, *other_pythons()):
        assert output_of(whole, python) == PRINTS
    text = whole.read_text(encoding="utf-8")
    assert (project.root / "lib/graph/edges.py").read_text() in text
    assert not [word for word in ("UNUSED", "comes first", "hidden by") if word in text]


def test_the_solutions_own_encoding_and_decorators_survive(project):
    source = "# coding: latin-1\n@(lambda f: f())\ndef x():\n import b; print(ord('é'), b.N)"
    project.write({"a.py": source.encode("latin-1"), "b.py": "N = 1"})
    assert output_of(bundle(project, "a.py")) == "233 1\n"


@pytest.mark.parametrize("source", [b"\xef\xbb\xbfimport heapq, json\r\nprint(1)", b"print(\xff"])
def test_no_local_import_means_byte_for_byte(project, source):
    project.write({"a.py": source, "heapq.py": "", "json/__init__.py": ""})
    with project.start("bundle", "a.py") as process:
        assert process.stdout.buffer.read() == source
    assert process.returncode == 0


def test_installed_packages_win_and_are_named(project):
    source = "import pytest\ntry:\n import optional\nexcept ImportError: pass\n"
    finished = project.write({"a.py": source, "pytest.py": ""}).popzero("bundle", "a.py")
    assert finished.out == source
    assert "pytest is neither local" in finished.err and "optional" not in finished.err


def test_what_cannot_be_bundled_is_refused(project):
    project.write({"a.py": "import b", "b.py": "\ndef f(:", "c.py": "import d", "d.pyc": b""})
    assert project.popzero("bundle", "a.py").refused("b.py:2")
    assert project.popzero("bundle", "c.py").refused("d.pyc is compiled")


def test_it_overwrites_no_source(project):
    project.write({"a.py": "import b", "b.py": "N = 1", "old.py": "old"})
    assert project.popzero("bundle", "a.py", "-o", "old.py").refused("--force")
    assert project.popzero("bundle", "a.py", "-o", f".{os.sep}b.py", "--force").refused("sources")


@given(st.lists(st.sampled_from(["'", '"', "'''", '"""', "\\", "\n", "a", "é", "#"])).map("".join))
def test_any_text_survives_as_a_literal(text):
    assert ast.literal_eval(literal(f"\n{text}\n")) == f"\n{text}\n"
