"""After any sequence of edits, the verdicts are those from an empty cache.

Each program prints the sum of its input, plus an offset that comes from one of several places.
POPZERO_EDITS=300 makes the test longer.
"""

import os
import random
import shutil
from functools import partial

import pytest

from support import needs, snapshot

pytestmark = [needs("gcc"), pytest.mark.slow]

FILES = {
    "solutions/p/c.c": '#define H "n.h"\n#include H\n#include <m.h>\n'
    "#include <stdio.h>\nextern int g;\n"
    'int main() { int a, b; scanf("%d%d", &a, &b); printf("%d\\n", a + b + N + M + F + g + @); }',
    "solutions/p/py.py": "import sys; import _n, shared\n"
    "print(sum(map(int, input().split())) + _n.N + shared.N + @)",
    "solutions/p/sh.sh": '#!/bin/sh\nread a b; cd "$(dirname "$0")"\n'
    "echo $((a + b + $(cat n.txt) + @))",
    "solutions/p/_n.py": "N = @",
    "solutions/p/n.txt": "@",
    "lib/n.h": "#define N @",
    "lib/shared.py": "N = @",
    "system/m.h": "#define M @",
    "other/m.h": "#define M (1 - @)",
    "grader.c": "int g = @;",
    "cases/p/1.in": "0 @",
    "cases/p/1.out": "@",
    "cases/p/generate.py": "import os, sys\nhere = os.path.dirname(__file__)\n"
    "sys.path.insert(0, here + '/../../far')\n"
    "import helper\nprint(helper.N + @, open(here + '/data.txt').read())",
    "cases/p/data.txt": "@",
    "far/helper.py": "N = @",
    "cases/p/check.py": "import sys, slack\n"
    "found, wanted = (int(open(path).read()) for path in sys.argv[2:4])\n"
    "sys.exit(int(abs(found - wanted) > slack.N + @))",
    "cases/p/slack.py": "N = @",
    "cases/p/validate.py": "import bound\nexit(int(sum(map(int, input().split())) > bound.N))",
    "cases/p/bound.py": "N = 9 - 7 * @",
}
RUST = {
    "solutions/p/rs.rs": "mod util { pub mod h; }\nfn main() {"
    " let line = std::io::stdin().lines().next().unwrap().unwrap();"
    " let terms = line.split(' ').map(|term| term.parse::<i32>().unwrap());"
    ' println!("{}", terms.sum::<i32>() + util::h::N + @); }',
    "solutions/p/util/h.rs": "pub const N: i32 = @;",
}
# Each of these is found before a file above, while it exists.
SHADOWS = {
    "solutions/p/n.h": "#define N 1",
    "lib/m.h": "#define M 1",
    "solutions/p/shared.py": "N = 1",
}
REFERENCES = "c.c", "py.py", "sh.sh"


@pytest.mark.timeout(0 if "POPZERO_EDITS" in os.environ else 300)
@pytest.mark.parametrize("seed", [1, 2])
def test_verdicts_equal_those_from_an_empty_cache(project, seed):
    dice, root = random.Random(seed), project.root
    files = FILES | (RUST if shutil.which("rustc") and seed == 2 else {})
    digits = dict.fromkeys([*files, "flag"], 0)
    truths = {}

    def save(name):
        project.executable({name: files[name].replace("@", str(digits[name])) + "\n"})

    def flip(name):
        digits[name] ^= 1
        return save(name) if name in files else save_settings()

    def save_settings():
        command = f"gcc -DF={digits['flag']} {{includes}} -o {{binary}} {{source}} {root}/grader.c"
        settings = f"[tool.popzero]\nlibraries = ['lib']\nlanguages.c.compile = '{command}'"
        project.write({"pyproject.toml": settings})

    def choose_reference():
        generate = f"[[generate]]\nsize = 1\nseed = {dice.randint(1, 2)}"
        project.write(
            {"cases/p/problem.toml": f"reference = '{dice.choice(REFERENCES)}'\n{generate}"}
        )

    def choose_include_path():
        project.env["C_INCLUDE_PATH"] = str(root / dice.choice(["system", "other"]))

    def add_or_remove_a_shadow():
        name = dice.choice(list(SHADOWS))
        (root / name).unlink() if (root / name).exists() else project.write({name: SHADOWS[name]})

    def damage_the_cache():
        found = sorted(path for path in (root / ".popzero").rglob("*") if path.is_file())
        for path in dice.sample(found, len(found) // 3):
            path.unlink() if dice.random() < 0.3 else path.write_bytes(
                path.read_bytes()[:-1] + b"7"
            )

    def from_an_empty_cache():
        (root / ".popzero").rename(project.home / "kept")
        try:
            state = frozenset(snapshot(root).items()), project.env["C_INCLUDE_PATH"]
            if state not in truths:  # the edits often return to a state that has been judged
                truths[state] = project.verdicts()
                shutil.rmtree(root / ".popzero")
            return truths[state]
        finally:
            (project.home / "kept").rename(root / ".popzero")

    for name in files:
        save(name)
    save_settings()
    choose_reference()
    project.env["C_INCLUDE_PATH"] = str(root / "system")
    seen = [project.verdicts()]
    edits = [partial(flip, name) for name in digits]
    edits += [choose_reference, choose_include_path, add_or_remove_a_shadow, damage_the_cache] * 3
    for step in range(int(os.environ.get("POPZERO_EDITS", "20"))):
        edit = dice.choice(edits)
        edit()
        seen.append(project.verdicts())
        assert seen[-1] == from_an_empty_cache(), (step, edit)
        if isinstance(edit, partial) and dice.random() < 0.7:  # stay near a state that is accepted
            edit()
    assert len({repr(verdicts) for verdicts in seen}) >= 4
