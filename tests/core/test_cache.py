"""The cache mends itself and keeps to its size, and a run keeps to one text of each program."""

import os
import signal
import zipfile

import pytest

from support import SUM, eventually, needs, sums_in

C_SUM = '#include <stdio.h>\nint main() { int a, b; scanf("%d%d", &a, &b); printf("%d", a + b); }'
GENERATED = {
    "cases/sum/problem.toml": "reference = 'good.py'\n[[generate]]\nsize = 5\n",
    "cases/sum/generate.py": "import sys\nprint(*sys.argv[1:3])",
}
DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut_short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "altered": lambda path: path.write_bytes(bytes(byte ^ 1 for byte in path.read_bytes())),
    "deleted": lambda path: path.unlink(),
    "now_a_folder": lambda path: (path.unlink(), path.mkdir()),
    "not_executable": lambda path: path.chmod(0o644),
}


@needs("gcc")
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_made_again_in_silence(project, damage):
    project.sum_workspace().write(GENERATED | {"solutions/sum/c.c": C_SUM})
    assert project.popzero().status == 0
    for pattern in (
        "cases/*/*.out",
        "build/*/main",
        "cases/*/*.in",
        "build/*/*.py",
        "**/*.manifest",
        "size",
    ):
        found = [path for path in (project.root / ".popzero").glob(pattern) if path.is_file()]
        assert found
        for path in found:
            DAMAGE[damage](path)
        finished = project.popzero()
        assert (finished.status, finished.err) == (0, ""), pattern


def test_a_file_where_a_folder_of_the_cache_should_be(project):
    project.sum_workspace().write(GENERATED | {".popzero/build": "", ".popzero/cases": ""})
    assert project.popzero().status == 0


@needs("gcc")
def test_a_cache_that_is_cleared_during_a_run_blames_nobody(project):
    once = project.home / "once"

    checker = f"""
        import os, shutil, sys
        if not os.path.exists({str(once)!r}):
            os.mkdir({str(once)!r})
            shutil.rmtree({str(project.root / ".popzero")!r})
        exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())
    """
    project.sum_workspace().write(
        GENERATED | {"solutions/sum/c.c": C_SUM, "cases/sum/check.py": checker}
    )
    assert project.popzero("-j", "1").status == 0
    assert once.exists()


def saving(path, text):
    """A line of Python that saves a file, as its author might while the run goes on."""
    return f"open({str(path)!r}, 'w').write({text!r})\n"


def test_a_python_solution_that_is_saved_is_judged_as_it_was(project):
    old = saving(project.root / "solutions/sum/good.py", "print(42)") + "print(3)"
    project.sum_workspace().write({"solutions/sum/good.py": old})
    assert project.verdicts("-j", "1") == {"good.py": {"1": "AC", "2": "WA"}}
    assert (project.root / "solutions/sum/good.py").read_text() == "print(42)"


@pytest.mark.parametrize("kind", ["module", "script", "sourced_script"])
def test_any_other_file_that_is_saved_is_named(project, kind):
    folder = project.sum_workspace().root / "solutions/sum"
    saves = f"echo 3; cd {folder}; printf '#!/bin/sh\\necho 42' > new; chmod +x new; mv new "
    saved, files = {
        "module": (
            "_n.py",
            {"a.py": "import _n", "_n.py": saving(folder / "_n.py", "print(42)") + "print(3)"},
        ),
        "script": ("a.sh", {"a.sh": f"#!/bin/sh\n{saves}a.sh"}),
        "sourced_script": (
            "_n.sh",
            {"a.sh": f"#!/bin/sh\n. {folder}/_n.sh", "_n.sh": f"{saves}_n.sh"},
        ),
    }[kind]
    project.executable({f"solutions/sum/{name}": text for name, text in files.items()})
    assert project.popzero("sum/a", "-j", "1").refused(f"solutions/sum/{saved} changed")


def test_a_file_that_is_saved_with_no_change_disturbs_nothing(project):
    helper, once = project.root / "solutions/sum/_n.py", project.home / "once"
    touches = f"import os\nif not os.path.exists(once := {str(once)!r}):\n"
    touches += f"    os.mkdir(once); os.utime({str(helper)!r})"
    project.sum_workspace().write(
        {"solutions/sum/good.py": "import _n\n" + SUM, "solutions/sum/_n.py": touches}
    )
    assert project.popzero("-j", "1").status == 0
    assert once.exists()


def test_stress_keeps_to_one_text(project):
    project.write(
        {
            "a.py": saving(project.root / "a.py", "print(2)") + "print(1)",
            "b.py": "print(1)",
            "gen.py": "import sys; print(sys.argv[1])",
        }
    )
    assert (
        project.popzero(
            "stress", "a.py", "--against", "b.py", "--generator", "gen.py", "--runs", "9"
        ).status
        == 0
    )
    assert (project.root / "a.py").read_text() == "print(2)"


def test_a_report_does_not_replace_a_file_that_was_made_meanwhile(project):
    project.sum_workspace().write(
        {"solutions/sum/good.py": saving(project.root / "r.md", "mine") + SUM}
    )
    assert project.popzero("bench", "--markdown", "r.md", "--budget", "0.1").refused("r.md exists")
    assert (project.root / "r.md").read_text() == "mine"


def test_what_a_killed_import_leaves_is_cleared_by_the_next(project):
    (temporary := project.home / "tmp").mkdir()
    project.env["TMPDIR"] = str(temporary)
    project.popzero("init", ".", "--empty")
    with zipfile.ZipFile(project.home / "p.zip", "w") as archive:
        for number in range(3000):
            archive.writestr(f"{number}.in", "1")

    def leftovers():
        places = temporary, project.root / "cases", project.root / "solutions"
        return [name for place in places for name in os.listdir(place) if name not in ("p", "q")]

    with project.start("import", project.home / "p.zip") as killed:
        assert eventually(lambda: len(leftovers()) == 3)
        killed.send_signal(signal.SIGSTOP)
        project.write({"small/1.in": ""}).popzero("import", "small", "--name", "q")
        assert len(leftovers()) == 3  # they are in use
        killed.kill()
    assert project.popzero("import", project.home / "p.zip").status == 0
    assert leftovers() == []


def test_the_least_recently_used_entries_are_dropped(project):
    log = project.home / "log"
    project.write({"pyproject.toml": "tool.popzero.cache_limit = 4"})
    for name in "abcd":
        generator = f"open({str(log)!r}, 'a').write({name!r})\nprint('1' * 10**6)"
        files = {f"cases/{name}/generate.py": generator, f"solutions/{name}/good.py": "print(1)"}
        project.write(files | {f"cases/{name}/problem.toml": GENERATED["cases/sum/problem.toml"]})
    project.write(
        {"cases/d/generate.py": f"open({str(log)!r}, 'a').write('d')\nprint('1' * 12 * 10**5)"}
    )
    for name in "abcadab":
        assert project.popzero(name).status == 0
        assert sum(path.stat().st_size for path in project.root.glob(".popzero/**/*.in")) <= 4 << 20
    assert log.read_text() == "abcdb"


def test_the_command_shows_and_clears_both_caches(project):
    project.sum_workspace().write(GENERATED | {".popzero/mine": ""}).popzero()
    (project.home / "a.py").write_text(SUM)
    project.popzero("a.py", "--cases", project.root / "cases/sum", "--case", "1", cwd=project.home)
    own, shared = project.popzero("cache", "--json").json["caches"]
    assert (own["folder"], own["kinds"]["cases"] > 0, shared["kinds"]["build"] > 0) == (
        ".popzero",
        True,
        True,
    )
    assert "generated cases" in project.popzero("cache").out
    assert project.popzero("cache", "clear").refused("did you mean --clear")
    assert "cleared" in project.popzero("cache", "--clear").out
    assert [one["bytes"] for one in project.popzero("cache", "--json").json["caches"]] == [0, 0]
    assert sorted(os.listdir(project.root / ".popzero")) == [".gitignore", "mine"]


@needs("gcc")
def test_a_cache_that_is_cleared_as_a_build_ends(project):
    clear = f"mkdir {project.home}/once 2>/dev/null && rm -r {project.home}/.cache/popzero/build"
    project.executable({"cc": f'#!/bin/sh\ngcc "$@" || exit\n{clear}\ntrue'})
    command = f"{project.root}/cc -o {{binary}} {{sources}}"
    project.write({"pyproject.toml": f"tool.popzero.languages.c.compile = '{command}'"})
    assert project.judge('int puts(); int main() { puts("3"); }', name="a.c")["verdict"] == "AC"
    assert (project.home / "once").exists()


def test_the_gathered_sources_of_a_package_are_counted_and_cleared(project):
    settings = "problem_format_version: 2023-07-draft\nlimits: {time_limit: 1}\nconstants: {n: 3}"
    project.write({"k/problem.yaml": settings})
    project.write(
        {"k/submissions/accepted/a.py": "print({{n}})"} | sums_in("k/data/secret", answer="ans")
    )
    assert project.popzero("k").status == 0
    assert project.popzero("cache", "--json").json["caches"][-1]["kinds"]["sources"] > 0
    project.popzero("cache", "--clear")
    assert not list(project.home.glob(".cache/popzero/sources/*"))
