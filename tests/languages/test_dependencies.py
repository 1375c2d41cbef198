"""An edit to anything that a program depends on is noticed, and other edits cost nothing."""

import json
import os
import py_compile
import shutil
import subprocess
from pathlib import Path

import pytest

from support import SUM, eventually, needs, recorded, recording_pid

PRINT_N = "int putchar(int); int main() { putchar(48 + N); }\n"
RIGHT, WRONG = "#define N 3\n", "#define N 4\n"
COMPILERS = [pytest.param(name, marks=needs(name)) for name in ("gcc", "clang")]


def compiling_with(project, command, language="c", **keys):
    rows = {"compile": command.replace("ROOT", str(project.root)), **keys}
    lines = [f"{key} = {json.dumps(value)}" for key, value in rows.items()]
    project.write({"pyproject.toml": "\n".join([f"[tool.popzero.languages.{language}]", *lines])})


def turns_wrong(project, source, edit, name="src/a.c"):
    """It is accepted, twice, and then the edit makes it wrong."""
    project.write({name: source, "tests/1.in": "1 2\n", "tests/1.out": "3\n"})

    def verdict():
        return project.verdicts(name, "--cases", "tests")[Path(name).name]["1"]

    assert [verdict(), verdict()] == ["AC", "AC"]
    edit() if callable(edit) else project.write(edit)
    assert verdict() == "WA"
    return True


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    ("flags", "line"),
    [
        ("-isystem 'ROOT/a b#$'", "#include <n.h>"),
        ("-iquote 'ROOT/a b#$'", '#include "n.h"'),
        ("-include 'ROOT/a b#$/n.h'", ""),
        ("", '#define HEADER "../a b#$/n.h"\n#include HEADER'),
    ],
    ids=["isystem", "iquote", "include", "macro"],
)
def test_a_header_however_it_is_reached(project, compiler, flags, line):
    compiling_with(
        project.write({"a b#$/n.h": RIGHT}), f"{compiler} {flags} -o {{binary}} {{source}}"
    )
    assert turns_wrong(project, f"{line}\n{PRINT_N}", {"a b#$/n.h": WRONG})


@needs("g++")
@pytest.mark.parametrize("change", ["header", "variable"])
def test_a_header_found_through_the_environment(project, change):
    project.write({"one/n.h": RIGHT, "two/n.h": WRONG}).env["CPLUS_INCLUDE_PATH"] = (
        f"{project.root}/one"
    )
    edits = {
        "header": {"one/n.h": WRONG},
        "variable": lambda: project.env.update(CPLUS_INCLUDE_PATH=f"{project.root}/two"),
    }
    assert turns_wrong(project, '#include <n.h>\nextern "C" ' + PRINT_N, edits[change], "src/a.cpp")


@needs("gcc")
@pytest.mark.parametrize(
    ("line", "new"),
    [
        ("#include <deep/n.h>", "first/deep/n.h"),
        ('#define H "deep/n.h"\n#include H', "src/deep/n.h"),
        ("#include <outer/o.h>", "second/outer/deep/n.h"),
        ("#include <limits.h>\n#ifndef N\n#define N 3\n#endif", "first/limits.h"),
        ('#if __has_include("my.h")\n#define N 4\n#else\n#define N 3\n#endif', "src/my.h"),
    ],
    ids=[
        "earlier_folder",
        "beside_the_source",
        "beside_a_header",
        "before_a_system_header",
        "has_include",
    ],
)
def test_a_new_header_that_is_found_first(project, line, new):
    project.write(
        {"second/deep/n.h": RIGHT, "second/outer/o.h": '#include "deep/n.h"', "first/.keep": ""}
    )
    compiling_with(project, "gcc -isystem ROOT/first -isystem ROOT/second -o {binary} {source}")
    assert turns_wrong(project, f"{line}\n{PRINT_N}", {new: WRONG})


@needs("gcc")
@pytest.mark.parametrize(
    "edit", [{"grader.c": "#define N 4\n" + PRINT_N}, {"n.h": WRONG}], ids=["itself", "its_header"]
)
def test_a_grader_named_in_the_command(project, edit):
    project.write({"grader.c": '#include "n.h"\n' + PRINT_N, "n.h": RIGHT})
    compiling_with(project, "gcc -o {binary} ROOT/grader.c {source}")
    assert turns_wrong(project, "int unused;", edit)


@needs("gcc")
def test_a_file_of_flags(project):
    compiling_with(project.write({"flags": "-DN=3"}), "gcc @ROOT/flags -o {binary} {source}")
    assert turns_wrong(project, PRINT_N, {"flags": "-DN=4"})


@needs("gcc")
def test_a_library_that_is_linked(project):
    def archive(number):
        project.write({"lib/n.c": f"int n = {number};"})
        subprocess.run(
            "gcc -c n.c && ar rc libn.a n.o", shell=True, cwd=project.root / "lib", check=True
        )

    archive(3)
    compiling_with(project, "gcc -o {binary} {source} -LROOT/lib -ln")
    assert turns_wrong(project, "extern int n;\n#define N n\n" + PRINT_N, lambda: archive(4))


@needs("gcc")
def test_an_edit_that_keeps_the_size_and_the_time(project):
    header = project.write({"src/n.h": RIGHT}).root / "src/n.h"
    os.utime(header, (1, 1))
    source = '#define H "n.h"\n#include H\n' + PRINT_N
    assert turns_wrong(
        project, source, lambda: (header.write_text(WRONG), os.utime(header, (1, 1)))
    )


@needs("gcc")
def test_a_header_that_is_saved_while_it_compiles(project):
    script = f'#!/bin/sh\ngcc "$@" && echo "{WRONG}" > {project.root}/src/n.h\n'
    compiling_with(project.executable({"bin/cc": script}), "ROOT/bin/cc -o {binary} {source}")
    project.write({"src/n.h": RIGHT})
    source = '#define H "n.h"\n#include H\n' + PRINT_N
    assert [project.judge(source, "--cases", "tests", name="src/a.c")["verdict"] for _ in "12"] == [
        "AC",
        "WA",
    ]


@needs("rustc")
def test_a_nested_rust_module(project):
    project.write({"src/util/h.rs": "pub const N: i32 = 3;"})
    source = 'mod util { pub mod h; }\nfn main() { println!("{}", util::h::N); }'
    assert turns_wrong(project, source, {"src/util/h.rs": "pub const N: i32 = 4;"}, "src/a.rs")


@needs("rustc")
def test_a_variable_that_rust_reads_while_it_compiles(project):
    source = 'fn main() { println!("{}", option_env!("ANSWER").unwrap_or("3")); }'
    assert turns_wrong(project, source, lambda: project.env.update(ANSWER="4"), "src/a.rs")


@needs("javac")
@pytest.mark.parametrize("edited", ["second/Lib.java", "first/Lib.java"])
def test_a_java_class_on_the_class_path(project, edited):
    lib = "class Lib { static int n() { return %d; } }"
    project.write({"second/Lib.java": lib % 3, "first/.keep": ""})
    project.env["CLASSPATH"] = f"{project.root}/first{os.pathsep}{project.root}/second"
    source = "class Main { public static void main(String[] a) { System.out.println(Lib.n()); } }"
    assert turns_wrong(project, source, {edited: lib % 4}, "src/a.java")


@pytest.mark.parametrize(
    ("part", "keys"),
    [("src/n.txt", {}), ("far/n.txt", {"imports": r"use (\S+)"})],
    ids=["folder", "imports"],
)
def test_a_compiler_that_cannot_tell_what_it_reads(project, part, keys):
    script = '#!/bin/sh\ncat "$(dirname "$1")/$(cut -d " " -f 2 "$1")" > "$2"\n'
    project.executable({"bin/make": script}).write({part: "3"})
    compiling_with(
        project,
        "ROOT/bin/make {source} {binary}",
        "toy",
        suffixes=".toy",
        run="cat {binary}",
        **keys,
    )
    assert turns_wrong(project, f"use ../{part}", {part: "4"}, "src/a.toy")


def generating(project, files, **programs):
    """`sum`, with a generated case. fixed.py is right only while that case is `1 2`."""
    settings = {"reference": "good.py", **programs}
    lines = [f"{key} = '{value}'" for key, value in settings.items()]
    project.write({"cases/sum/problem.toml": "\n".join([*lines, "[[generate]]", "size = 1"])})
    project.write({"solutions/sum/good.py": SUM, "solutions/sum/fixed.py": "print(3)"})
    return project.executable(files)


def fixed(project):
    return project.verdicts("sum/fixed")["fixed.py"]["generated_1"]


HERE = "import os, sys\nhere = os.path.dirname(__file__)\n"
GENERATORS = {
    "after_a_semicolon": ("import sys; import helper", "cases/sum/helper.py"),
    "after_a_path_edit": (
        HERE + "sys.path.insert(0, os.path.join(here, '../../far'))\nimport helper",
        "far/helper.py",
    ),
    "by_a_computed_path": (
        HERE + "sys.path += [f'{here}/../../{n}' for n in ['far']]\nimport helper",
        "far/helper.py",
    ),
    "by_a_computed_name": ("__import__('HELPER'.lower())", "cases/sum/helper.py"),
    "data_beside_it": (HERE + "exec(open(here + '/data.txt').read())", "cases/sum/data.txt"),
    "data_in_a_case_file": (HERE + "exec(open(here + '/seed.in').read())", "cases/sum/seed.in"),
    "data_elsewhere": (HERE + "exec(open(here + '/../../far/data').read())", "far/data"),
    "through_a_child": (
        HERE + "os.system(f'{sys.executable} {here}/more/part')",
        "cases/sum/more/part",
    ),
}


@pytest.mark.parametrize(("source", "part"), GENERATORS.values(), ids=GENERATORS)
def test_what_a_python_generator_reads(project, source, part):
    generating(project, {"cases/sum/generate.py": source, part: "print(1, 2)"})
    assert [fixed(project), fixed(project)] == ["AC", "AC"]
    assert fixed(project.write({part: "print(1, 3)"})) == "WA"


def test_a_helper_that_has_byte_code(project):
    source, part = GENERATORS["by_a_computed_path"]
    generating(project, {"cases/sum/generate.py": source, part: "print(1, 2)"})
    py_compile.compile(project.root / part)
    assert fixed(project) == "AC"
    assert fixed(project.write({part: "print(10, 3)"})) == "WA"


def test_what_a_shell_generator_reads(project):
    script = '#!/bin/sh\ncat "$(dirname "$0")"/*.txt\n'
    assert (
        fixed(generating(project, {"cases/sum/gen.sh": script, "cases/sum/b.txt": "1 2\n"})) == "AC"
    )
    assert fixed(project.write({"cases/sum/a.txt": "5 5\n"})) == "WA"


def test_a_variable_that_a_generator_reads(project):
    source = "import os\nprint(1, os.environ.get('SECOND', 2))"
    assert fixed(generating(project, {"cases/sum/generate.py": source})) == "AC"
    project.env["SECOND"] = "7"
    assert fixed(project) == "WA"


def test_what_a_reference_or_a_validator_reads(project):
    files = {
        "cases/sum/generate.py": "print(1, 2)",
        "cases/sum/validate.py": HERE + "exit(int(open(here + '/status').read()))",
        "cases/sum/status": "0",
        "solutions/sum/good.py": HERE + "print(open(here + '/table.txt').read())",
        "solutions/sum/table.txt": "3",
    }
    assert fixed(generating(project, files)) == "AC"
    assert fixed(project.write({"solutions/sum/table.txt": "4"})) == "WA"
    assert fixed(project.write({"cases/sum/status": "1"})) == "JE"


@needs("gcc")
def test_a_reference_with_new_flags_answers_again(project):
    files = {"cases/sum/generate.py": "print(1, 2)", "solutions/sum/c.c": PRINT_N}
    generating(project, files, reference="c.c")
    for number in (1, 2):
        compiling_with(project, f"gcc -DN={number} -o {{binary}} {{source}}")
        assert project.verdicts("sum/c") == {"c.c": {"generated_1": "AC"}}


@needs("gcc")
def test_other_edits_and_a_copy_of_the_project_make_nothing_again(project):
    log = project.home / "pids"
    files = {
        "cases/sum/generate.py": "import helper\nprint(1, 2)",
        "cases/sum/helper.py": recording_pid(log),
        "solutions/sum/good.py": SUM + recording_pid(log),
        "solutions/sum/c.c": "#include <n.h>\n" + PRINT_N,
        "lib/n.h": RIGHT,
        "pyproject.toml": "tool.popzero.libraries = ['lib']",
    }
    generating(project, files)

    def made(root):
        assert project.popzero("sum/c", "sum/fixed", cwd=root).status == 0
        return len(recorded(log)), len(list(root.glob(".popzero/build/*/main")))

    assert made(project.root) == (2, 1)
    project.write(
        {
            "lib/other.h": "",
            "solutions/sum/new.py": "",
            "cases/sum/9.in": "1 2",
            "cases/sum/9.out": "3",
        }
    )
    assert made(project.write({"lib/n.h": RIGHT}).root) == (2, 1)
    copy = shutil.copytree(project.root, project.home / "copy")
    assert made(copy) == (2, 1)
    (copy / "lib/n.h").write_text(WRONG)
    assert project.popzero("sum/c", cwd=copy).status == 1


@needs("gcc")
def test_equal_sources_with_different_headers_stay_apart(project):
    source = '#define H "n.h"\n#include H\n' + PRINT_N
    for name, header in (("one", RIGHT), ("two", WRONG)):
        project.write({f"solutions/{name}/a.c": source, f"solutions/{name}/n.h": header})
        project.write({f"cases/{name}/1.in": "", f"cases/{name}/1.out": "3"})
    for _ in range(2):
        assert [one["verdict"] for one in project.popzero("--json").json["solutions"]] == [
            "AC",
            "WA",
        ]


def test_tracing_imports_runs_none_of_the_solution(project):
    mark = project.home / "ran"
    source = f"import os, sys\nsys.path.append(os.system('touch {mark}'))\nopen({str(mark)!r}, 'w')"
    assert project.write({"a.py": source}).popzero("bundle", "a.py").status == 0
    assert not mark.exists()


def test_a_bundle_holds_a_module_found_by_a_path_edit(project):
    source = "import sys\nfrom pathlib import Path\n"
    source += "sys.path.append(str(Path(__file__).parents[1] / 'far'))\nimport n"
    project.write({"src/a.py": source, "far/n.py": "print(3)"})
    project.write({"alone/deep/b.py": project.popzero("bundle", "src/a.py").out})
    assert (
        project.judge((project.root / "alone/deep/b.py").read_text(), name="alone/deep/b.py")[
            "verdict"
        ]
        == "AC"
    )


@needs("gcc")
def test_a_bundle_follows_the_compilers_search_path_and_names_what_it_lacks(project):
    project.write({"one/n.h": RIGHT, "grader.c": "", "a.c": "#include <n.h>\n" + PRINT_N})
    compiling_with(project, "gcc -isystem ROOT/one -o {binary} {source} ROOT/grader.c")
    finished = project.popzero("bundle", "a.c")
    assert RIGHT in finished.out
    assert finished.err == "warning: the compiler also reads grader.c, which is not in the bundle\n"


@needs("gcc")
def test_against_sees_a_header_that_only_the_compiler_finds(project):
    source = '#define H "../../far/n.inc"\n#include H\n' + PRINT_N
    project.write(
        {"solutions/p/a.c": source, "far/n.inc": RIGHT, "cases/p/1.in": "", "cases/p/1.out": "3"}
    )
    for command in (
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.org commit -m 1",
    ):
        subprocess.run(["git", *command.split()], cwd=project.root, check=True, capture_output=True)
    against = "bench", "--against", "HEAD", "--budget", "0.1", "--json"
    assert project.popzero(*against).json["changes"] == []
    assert (
        len(project.write({"far/n.inc": "#define N (1 + 2)"}).popzero(*against).json["changes"])
        == 1
    )


@needs("javac")
def test_java_is_compiled_once_and_can_be_bundled(project):
    source = "public class Main { public static void main(String[] a) { System.out.println(3); } }"
    project.write({"solutions/p/Main.java": source, "cases/p/1.in": "", "cases/p/1.out": "3"})
    assert [project.popzero().status for _ in range(2)] == [0, 0]
    assert sum(path.is_dir() for path in (project.root / ".popzero/build").iterdir()) == 1
    assert project.popzero("bundle", "p").out.strip() == source


@needs("gcc")
@pytest.mark.parametrize(
    "command",
    [
        "sh -c 'gcc -o {binary} {source} ROOT/x/grader.c -lm'",
        "gcc -o {binary} {source} @ROOT/flags",
        "ROOT/x/cc -o {binary} {source}",
    ],
    ids=["shell", "file_of_flags", "wrapper"],
)
def test_a_grader_that_is_not_a_word_of_the_command(project, command):
    wrapper = '#!/bin/sh\nexec gcc "$@" "$(dirname "$0")/grader.c"\n'
    project.write({"x/grader.c": "int N = 3;", "x/cc": wrapper})
    project.write({"flags": f"{project.root}/x/grader.c\n"})
    (project.root / "x/cc").chmod(0o755)
    compiling_with(project, command)
    assert turns_wrong(project, "extern int N;" + PRINT_N, {"x/grader.c": "int N = 4;"})


@needs("gcc")
def test_a_header_behind_a_precompiled_one(project):
    def precompile(text):
        project.write({"src/h.h": '#include "n.h"\n', "src/n.h": text})
        subprocess.run(["gcc", "-x", "c-header", "src/h.h"], cwd=project.root, check=True)

    precompile(RIGHT)
    compiling_with(project, "gcc -o {binary} {source}")
    assert turns_wrong(project, '#include "h.h"\n' + PRINT_N, lambda: precompile(WRONG))


@needs("gcc")
def test_a_link_on_the_include_path_that_now_leads_elsewhere(project):
    link = project.write({"one/n.h": RIGHT, "two/n.h": WRONG}).root / "current"
    link.symlink_to("one")
    project.env["C_INCLUDE_PATH"] = str(link)
    assert turns_wrong(
        project, "#include <n.h>\n" + PRINT_N, lambda: (link.unlink(), link.symlink_to("two"))
    )


def test_a_log_that_the_run_command_writes_is_no_edit(project):
    run = json.dumps(["sh", "-c", "echo >> $0; sh $1", f"{project.root}/log", "{source}"])
    settings = f'[tool.popzero.languages.sh]\nsuffixes = [".sh"]\nrun = {run}'
    project.write({"pyproject.toml": settings, "log": "", "a.sh": "echo 3"})
    project.write({"tests/1.in": "", "tests/1.out": "3"})
    assert project.verdicts("a.sh") == {"a.sh": {"1": "AC"}}
    assert (project.root / "log").read_text()


def test_a_case_that_is_saved_while_it_runs_is_run_again(project):
    log, saved = project.home / "pids", project.home / "saved"
    waiting = f"import os\nwhile not os.path.exists({str(saved)!r}): __import__('time').sleep(0.01)"
    source = f"{recording_pid(log)}\n{waiting}\nprint(input())"
    project.write({"a.py": source, "tests/1.in": "1\n", "tests/1.out": "2\n"})
    with project.start("a.py", "--time-limit", "30") as judge:
        assert eventually(lambda: recorded(log))
        project.write({"tests/1.in": "7\n", "tests/1.out": "1\n"})
        saved.touch()
        assert "expected '1', found '7'" in judge.communicate()[0]
