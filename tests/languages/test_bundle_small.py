"""A smaller or plainer bundle must do exactly what its sources do."""

import random
import re
import subprocess
import sys

import pytest

from languages.test_bundle_c import CPP
from popzero.languages.bundling import BundlePlan
from popzero.languages.c.inline import inline_headers
from popzero.languages.python.plain import plain_program
from popzero.languages.python.small import smaller
from support import needs

SMALL = BundlePlan(is_small=True, defined=("ONLINE_JUDGE",), undefined=("LOCAL",))
C_PIECES = [
    'auto a = R"x(\n  // kept \n\n  /* kept */ )" \n#ifdef LOCAL\n)x";',
    'auto b = "two  spaces // and /* no comment";',
    'auto c = "goes \\\n   on";',
    "// a comment that goes on \\\nint hidden;",
    "#define SUM(a, b) \\\n    ((a) + /* why */ \\\n     (b))\nint d = SUM(1, 2);",
    "#define SPACED (x) x\nint e = SPACED;",
    "#define EMPTY \\\n\nint after_empty;",
    "#define TEXT(x) #x\nauto f = TEXT(a   b/**/c);",
    "in\\\nt split;",
    "int/**/g = 1'000; char h = '\\'', i = ' '; // \"",
    "int j = 4 /* a\n b */ / 2;",
    "#define LONG 1 /* a\n b */ + 2\nint k = LONG;",
    "#ifdef LOCAL\nint local;\n#if 1\nint inner;\n#else\n#endif\n#else\nint remote;\n#endif",
    "#if !defined(ONLINE_JUDGE)\nint file;\n#endif",
    "#if LOCAL\nint o;\n#endif\n#if !LOCAL && defined ONLINE_JUDGE\nint p;\n#endif",
    "#if defined(LOCAL) && __GNUC__ || __cplusplus\nint q;\n#endif",
    "#if LOCAL && (0 || 1) || LOCAL + 1\nint r;\n#endif\n#if !LOCAL == 0\nint s;\n#endif",
    "#if LOCAL && 1 ? 0 : 1\nint t;\n#endif",
    "#ifdef LOCAL\nint l;\n#elif 1\nint m;\n#endif",
    "#ifndef LOCAL\n#define LAST \\\n\n#endif\nint n;",
    "\t\t  int   indented  ;  \n\n\n",
]


def tokens(path):
    argv = ["g++", "-std=gnu++20", "-DONLINE_JUDGE", "-E", "-P", "-w", path]
    text = subprocess.run(argv, capture_output=True, check=True).stdout
    return re.findall(rb'(?s)R"x\(.*?\)x"|"[^"]*"|\w+|\S', text)


@needs("g++")
@pytest.mark.parametrize("seed", range(20))
def test_small_c_means_the_same_to_the_preprocessor(project, tmp_path, seed):
    chance = random.Random(seed)
    header = "\n".join(chance.sample(C_PIECES, 9)).replace("\n", chance.choice(["\n", "\r\n"]))
    project.write({"lib.h": header.encode(), "a.cpp": '#include "lib.h"\nint last;\n'})
    source, small = project.root / "a.cpp", tmp_path / "small.cpp"
    small.write_bytes(inline_headers(source, CPP, (), SMALL, drops_unused=False).content)
    assert tokens(small) == tokens(source)


@needs("g++")
def test_what_a_small_c_bundle_keeps_and_drops(project):
    files = {
        "lib/all": "".join(f'#include "{one}.h"\n' for one in ("used", "idle", "eager", "print")),
        "lib/used.h": "// Copyright 2020 Somebody\n// Free to use.\n\n// explains\n"
        "inline int twice(int x) { return 2 * x; }\n",
        "lib/idle.h": "#include <vector>\nstruct Idle { int value; };\n",
        "lib/eager.h": '#include <cstdio>\nint eager = std::printf("eager ");\n',
        "lib/print.h": "struct P {};\ninline int operator+(P, P) { return 0; }\n",
        "a.cpp": """
            #include "lib/all"
            // my own comment
            int main() {
            #ifdef LOCAL
                debug();
            #endif
                std::printf("%d", twice(std::vector<int>(21).size()));
            }
        """,
    }
    text = project.write(files).popzero("bundle", "a.cpp", "--small").out
    assert all(one in text for one in ("Somebody\n// Free", "my own", "    std::p", "operator+"))
    assert not any(one in text for one in ("explains", "Idle", "debug"))
    assert project.judge(text, answer="eager 42", name="alone/b.cpp")["verdict"] == "AC"


@needs("g++")
def test_a_macro_that_the_program_sets_is_not_settled(project):
    source = '#define LOCAL\n#ifdef LOCAL\nint main() { __builtin_puts("3"); }\n#endif\n'
    assert project.write({"a.cpp": source}).popzero("bundle", "a.cpp", "--small").out == source


PYTHON_PIECES = [
    'A = """one\n\n   # kept  \n"""  # dropped\nprint(repr(A))',
    "B = r'\\\n\\\n#'\nprint(repr(B))",
    "C = 1 + \\\n    2\nprint(C)",
    "print([\n  1,  # first\n\n  '#',\n])",
    'def only():\n    """Only\n\n    a docstring."""\nprint(only())',
    'def short(): "On one line."; return 5\nprint(short())',
    'def wrapped():\n    ("In"\n     "brackets.")\n    return 6\nprint(wrapped())',
    'def shared():\n    """é"""; return 7\nprint(shared())',
    'class K:\n    """Says\\\n    K."""\n\n    x = 8  # é\nprint(K.x)',
    'def told():\n    """Read later."""\nprint(told.__doc__)',
    'def two():\n    "First."\n    "Second."\n    return 2\nprint(two())',
    "D = 9\nprint(f'''{D}\n\n# {D:#x}\n''')",
    "# a comment that ends in \\\nprint('after')",
]


def output(*arguments, **options):
    argv = [sys.executable, "-SB", *arguments]
    return subprocess.run(argv, capture_output=True, check=True, **options).stdout


@pytest.mark.parametrize("seed", range(25))
def test_small_python_prints_the_same(seed):
    text = "\n".join(random.Random(seed).sample(PYTHON_PIECES, 7)) + "\n"
    small = smaller({"lib.py": text}, "import lib")["lib.py"]
    assert output("-c", small) == output("-c", text)
    assert "# dropped" not in small and ("a docstring" not in small or "__doc__" in text)


def test_a_package_loses_the_modules_that_nothing_uses(project):
    files = {
        "lib/__init__.py": "from .a import A\nfrom .b import B\nfrom .c import C\n",
        "lib/a.py": "# Licensed to all.\n# Really.\n\n# explains\nA = 3\n",
        "lib/b.py": "B = 'unused'\n",
        "lib/c.py": "C = print('eager')\n",
        "a.py": "from lib import A  # mine\nprint(A)\n",
    }
    text = project.write(files).popzero("bundle", "a.py", "--small").out
    assert "# Really." in text and "# mine" in text
    assert "unused" not in text and "explains" not in text
    assert output("-c", text).split() == [b"eager", b"3"]


def random_module(chance, name, others):
    word, other = chance.choice("abc"), chance.choice(others)
    lines = [
        f"{name}_{word} = '{name}'",
        f"{word} = '{name} {word}'",
        f"from {other} import {chance.choice(['*', f'{other}_get', f'{other}_get', word])}",
        f"print('{name} loads')",
        f"from math import {chance.choice(['pi', 'pi', 'e as pi'])}",
        f"def {chance.choice(['abs', f'{name}_abs'])}(x): return 0",
        f"def {name}_set():\n    global {word}\n    {word} = 'set'\n{name}_set()",
        "if __name__ == '__main__':\n    print('main')",
    ]
    shown = ", ".join(chance.sample([word, "pi", "abs(-1)", f"{other}_get()", "1", "2"], 2))
    report = f"def {name}_get():\n    try: return {shown}\n    except NameError: return '?'"
    return "\n".join([*chance.sample(lines, 3), report, f"print({name}_get())", ""])


def test_plain_python_is_written_only_where_it_does_the_same(tmp_path):
    plain = 0
    for seed in range(250):
        chance = random.Random(seed)
        modules = {"p.py": random_module(chance, "p", ["q"]), "q.py": "def q_get(): return 0\n"}
        modules["q.py"] += chance.choice(["", "a = 'q a'\n", "from math import pi\n"])
        solution = "from p import p_get\n" + random_module(chance, "s", ["p", "q"])
        if program := plain_program(solution, modules):
            for name, text in modules.items():
                (tmp_path / name).write_text(text)
            assert output("-c", program) == output("-c", solution, cwd=tmp_path), seed
            plain += 1
    assert 10 < plain < 240


def test_a_simple_library_is_inlined_as_plain_code(project):
    library = "def add(a, b):\n    return a + b\n\nif __name__ == '__main__':\n    print('test')\n"
    project.write({"lib.py": library, "a.py": "from lib import add\nprint(add(1, 2))\n"})
    text = project.popzero("bundle", "a.py").out
    assert "\ndef add(a, b):\n" in text and "import" not in text and output("-c", text) == b"3\n"


def test_a_copy_in_the_library_is_bundled_even_if_the_package_is_installed(project):
    project.write({"a.py": "import psutil\nprint(psutil.COPY)", "psutil.py": "COPY = 'beside'"})
    assert "a copy in a library folder" in project.popzero("bundle", "a.py").err
    project.write(
        {"pyproject.toml": "tool.popzero.libraries = ['lib']", "lib/psutil.py": "COPY = 1"}
    )
    assert output("-c", project.popzero("bundle", "a.py").out) == b"1\n"


@needs("g++")
@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("#pragma once\n#define NDEBUG", 'assert(0); puts("3");'),
        (
            '#include <cstdio>\nstruct Setup { Setup() { puts("3"); } };\nstatic struct Setup it;',
            "",
        ),
    ],
)
def test_a_header_that_matters_without_being_named_stays(project, header, body):
    source = f'#include "own.h"\n#include <cassert>\n#include <cstdio>\nint main() {{ {body} }}'
    made = project.write({"src/own.h": header, "src/a.cpp": source}).popzero(
        "bundle", "src/a.cpp", "--small"
    )
    assert project.judge(made.out.encode(), name="alone/a.cpp")["verdict"] == "AC"


@needs("g++")
@pytest.mark.parametrize(
    "test", ["ifndef ONLINE_JUDGE", "if LOCAL", "if defined(LOCAL) && !defined(ONLINE_JUDGE)"]
)
def test_bundle_knows_the_macros_and_the_size_limit_of_the_problems_judge(project, test):
    files = {
        "cases/a/problem.toml": "url = 'https://codeforces.com/contest/1/problem/A'",
        "solutions/a/debug.h": "".join(f"int variable_{n};\n" for n in range(5000)),
        "solutions/a/small.cpp": f'#{test}\n#include "debug.h"\n#endif\nint main() {{}}',
        "solutions/a/large.cpp": '#include "debug.h"\nint main() {}',
    }
    small = project.write(files).popzero("bundle", "a/small").out
    assert "int main" in small and len(small) < 100
    assert "over the limit of 64 KiB" in project.popzero("bundle", "a/large").err


@needs("g++")
def test_bundle_warns_if_a_header_is_missing(project):
    made = project.write({"a.cpp": '#include "u.h"\nint main() {}'}).popzero("bundle", "a.cpp")
    assert made.status == 0 and "a.cpp does not compile" in made.err
