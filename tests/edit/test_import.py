import json
import os
import stat
import struct
import tomllib
import zipfile

import pytest

from popzero.core.errors import UserError
from popzero.edit.importing.folder_or_zip import read_problems
from popzero.languages.table import BUILT_IN
from support import SUM, needs

YAML = "problem_format_version: 2025-09\n"
CASE = {"data/secret/1.in": "1 2\n", "data/secret/1.ans": "3\n"}
# Accepts any output whose first token is the answer's, plus the last flag if there is one.
VALIDATOR = """\
import sys
_, _, answer, feedback, *flags = sys.argv
sys.exit(42 if int(input()) == int(open(answer).read()) + int((["0"] + flags)[-1]) else 43)
"""
POLYGON = """\
<problem short-name="any-pair">
  <names><name language="english" value="Any Pair"/></names>
  <judging input-file="" output-file=""><testset name="tests">
    <time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern>
    <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  </testset></judging>
  <assets>
    <checker type="testlib"><source path="files/check.py"/></checker>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/odd.py"/></solution>
      <solution tag="main"><source path="solutions/even.py"/></solution>
    </solutions>
  </assets>
</problem>
"""


class Link(str):
    """A member that is a symbolic link to this path."""


@pytest.fixture
def bring(project):
    """Import these files as p.zip, or as the folder p."""
    for folder in ("cases", "solutions"):
        (project.root / folder).mkdir()

    def run(members, *flags, zipped=True):
        (write_zip if zipped else write_folder)(project.root / "p", members)
        return project.popzero("import", "p.zip" if zipped else "p", *flags)

    return run


def write_zip(path, members):
    with zipfile.ZipFile(f"{path}.zip", "w") as archive:
        for name, content in members.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = (stat.S_IFLNK if isinstance(content, Link) else stat.S_IFREG) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)


def write_folder(path, members):
    for name, content in members.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            (path / name).symlink_to(content)
        else:
            (path / name).write_text(content, encoding="utf-8")


def settings(project, name="p"):
    return tomllib.loads((project.root / f"cases/{name}/problem.toml").read_text(encoding="utf-8"))


def verdicts(project, name="p"):
    """Each solution's verdict on each case. All must be as expected."""
    finished = project.popzero("run", name, "--json", "-j", 1)
    assert finished.status == 0, finished.out
    return {
        solution["solution"]: {case["case"]: case["verdict"] for case in solution["cases"]}
        for solution in finished.json["solutions"]
    }


def is_untouched(project):
    return os.listdir(project.root / "cases") == os.listdir(project.root / "solutions") == []


@pytest.mark.parametrize(
    ("input", "answer", "case"),
    [
        ("test/sample-1.in", "test/sample-1.out", "sample-1"),
        ("1.in", "1.ans", "1"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("wrap/in/big.txt", "wrap/out/big.txt", "big"),
        ("tests\\01", "tests\\01.a", "01"),
        ("I.1", "O.1", "1"),
    ],
)
def test_cases_in_any_naming(project, bring, input, answer, case):
    litter = {"__MACOSX/._1.in": "", "a.out": "\x7fELF"}
    assert "no limits" in bring({input: "1 2\n", answer: "3\n", **litter}).err
    stored = {path.name: path.read_text() for path in project.root.glob("cases/p/*.[io]*")}
    assert stored == {f"{case}.in": "1 2\n", f"{case}.out": "3\n"}


def test_an_existing_problem_is_kept(project, bring):
    assert "UNCHECKED: 1" in bring({"1.in": "old"}).err
    bring({"1.in": "new"}).refused("exists already", "--name")
    assert bring({"1.in": "new"}, "--name", "q").status == 0
    assert [(project.root / f"cases/{name}/1.in").read_text() for name in "pq"] == ["old", "new"]


def test_a_legacy_package_with_nested_groups(project, bring):
    package = {
        "problem.yaml": "name: Sum\nvalidator_flags: case_sensitive\nlimits: {memory: 300}",
        ".timelimit": "0.3\n",
        "data/sample/1.in": "1 2\n",
        "data/sample/1.ans": "3\n",
        "data/secret/testdata.yaml": "output_validator_flags: float_tolerance 0.1",
        "data/secret/input/deep/1.in": Link("../../../sample/1.in"),
        "data/secret/input/deep/1.ans": "3.01\n",
        "data/secret/strict/testdata.yaml": "output_validator_flags: ''",
        "data/secret/strict/1.in": "2 2\n",
        "data/secret/strict/1.ans": "4\n",
        "input_validators/v.py": "input(); exit(42)",
        "submissions/accepted/a.py": SUM,
        "submissions/accepted/b.pas": "",
        "submissions/accepted/two/main.py": "import other",
        "submissions/accepted/two/other.py": SUM,
        "submissions/wrong_answer/a.py": "print(float(sum(map(int, input().split()))))",
        "submissions/time_limit_exceeded/slow.py": "while True: pass",
    }
    imported = bring({f"sum/{name}": content for name, content in package.items()})
    assert "not set up: submissions/accepted/b.pas" in imported.err
    wanted = {"title": "Sum", "time_limit": 0.3, "memory_limit": 300, "output_limit": 8}
    assert (wanted | {"reference": "a.py", "validator": "validator"}).items() <= settings(
        project
    ).items()
    found = {name: list(cases.values()) for name, cases in verdicts(project).items()}
    assert found == {
        "a.py": ["AC", "AC", "AC"],
        "two": ["AC", "AC", "AC"],
        "wrong_answer_a.py": ["WA", "AC", "WA"],
        "slow.py": ["TLE", "SKIPPED", "SKIPPED"],
    }


@pytest.mark.skipif(os.name == "nt", reason="needs a shell")
def test_a_current_package_is_built_when_judged_and_not_when_imported(project, bring):
    built = project.root / "built"
    imported = bring(
        {
            "problem.yaml": YAML + "name: {de: Summe, en: Sum}\nlimits: {time_limit: 3}",
            "output_validator/build": f"#!/bin/sh\ntouch '{built}'\n",
            "output_validator/run": '#!/bin/sh\nexec python3 "$(dirname "$0")/v.py" "$@"\n',
            "output_validator/v.py": VALIDATOR,
            "output_validator/self_test.out": "",
            "data/invalid_input/bad.in": "x\n",
            "data/secret/test_group.yaml": "output_validator_args: [1]",
            "data/secret/a.in": "1 2\n",
            "data/secret/a.ans": "1\n",
            "data/secret/a.out": "only for display\n",
            "data/secret/a.yaml": "output_validator_args: ['2']",
            "data/secret/a/b.in": "1 2\n",
            "data/secret/a/b.ans": "2\n",
            "submissions/accepted/a.py": SUM,
            "submissions/odd/crash.py": "1 / 0",
            "submissions/submissions.yaml": "odd/*.{py,c}: {permitted: [RTE], message: x}",
        },
        zipped=False,
    )
    assert "not checked: message" in imported.err
    assert not built.exists()
    assert (settings(project)["title"], settings(project)["time_limit"]) == ("Sum", 3)
    assert verdicts(project) == {
        "a.py": {"secret/a": "AC", "secret/a/b": "AC"},
        "crash.py": {"secret/a": "RE", "secret/a/b": "RE"},
    }
    assert built.exists()


def test_an_interactive_package(project, bring):
    talk = "import sys; print(open(sys.argv[1]).read(), flush=True); exit(43 - (input() == '3'))"
    bring(
        {
            "problem.yaml": "validation: custom interactive",
            "output_validators/talk/talk.py": talk,
            "data/sample/1.interaction": "<1 2\n>3\n",
            "submissions/accepted/a.py": SUM,
            "submissions/wrong_answer/b.py": "print(0)",
            **CASE,
        }
    )
    assert verdicts(project) == {"a.py": {"secret/1": "AC"}, "b.py": {"secret/1": "WA"}}


def test_what_is_not_honoured_is_named_and_written_down(project, bring):
    grader = {"problem.yaml": "type: scoring", "data/testdata.yaml": "grading: custom"}
    imported = bring({"output_validator/v.py": "", **grader, **CASE})
    for phrase in (
        "its own grader is not",
        "it states no time limit",
        "output_validator/ is left out",
    ):
        assert phrase in imported.err
        assert f"# {phrase}" in (project.root / "cases/p/problem.toml").read_text()


def test_every_run_says_that_a_missing_time_limit_is_only_the_default(project, bring):
    package = {"problem.yaml": "limits: {time_multiplier: 3}", "submissions/accepted/a.pas": ""}
    assert "3 times the slowest accepted" in bring(package | CASE).err
    project.write({"solutions/p/a.py": SUM})
    assert "(2 s, " in project.popzero("run", "p", "--time-limit", 2).out
    project.write({"solutions/p/a.py": "while True: pass"})
    said = project.popzero("run", "p").words
    assert "(2 s by default," in said and "hint: this limit is only the default" in said


def test_an_added_case_is_graded_as_the_secret_ones_are(project, bring):
    bring(
        {
            "problem.yaml": YAML,
            "data/sample/1.in": "1 3\n",
            "data/sample/1.ans": "4.01\n",
            "data/secret/test_group.yaml": "output_validator_args: [float_tolerance, 0.1]",
            "submissions/wrong_answer/a.py": SUM,
            **CASE,
        }
    )
    project.popzero("add", "p", "--answer", "5.01", stdin="2 3\n")
    assert verdicts(project) == {"a.py": {"sample/1": "WA", "added_1": "AC", "secret/1": "AC"}}


@pytest.mark.parametrize(
    ("members", "phrase"),
    [
        ({"problem.yaml": YAML, "include/default/x.h": ""}, "include/"),
        ({"problem.yaml": YAML + "type: submit-answer"}, "submit-answer"),
        ({"problem.yaml": "validation: custom"}, "has none"),
        ({"problem.yaml": "problem_format_version: 2099-01"}, "2099-01"),
        ({"problem.yaml": "limits: [1"}, "not valid YAML"),
        ({"problem.yaml": YAML, "data/secret/1.yaml": "args: [x]"}, "args"),
        ({"problem.yaml": YAML, "data/secret/1.files/x": ""}, "per-case file"),
    ],
)
def test_what_would_be_misjudged_is_refused(tmp_path, members, phrase):
    write_folder(tmp_path / "p", members | CASE)
    with pytest.raises(UserError) as refusal, read_problems(tmp_path / "p", BUILT_IN, 1):
        pass
    assert phrase in str(refusal.value).removeprefix(str(tmp_path))


def test_settings_that_run_would_refuse_leave_nothing(project, bring):
    bring({"problem.yaml": "validator_flags: sloppy"} | CASE).refused("sloppy")
    assert is_untouched(project)


def test_a_polygon_package(project, bring):
    imported = bring(
        {
            "problem.xml": POLYGON,
            "tests/01": "0\n",
            "tests/01.a": "2\n",
            "files/check.py": "import sys; sys.exit(int(open(sys.argv[2]).read()) % 2)",
            "solutions/even.py": "print(4)",
            "solutions/odd.py": "print(3)",
        }
    )
    assert "not judged: tests/02" in imported.err
    wanted = {"title": "Any Pair", "time_limit": 1.5, "memory_limit": 256, "reference": "even.py"}
    assert wanted.items() <= settings(project, "any_pair").items()
    assert verdicts(project, "any_pair") == {"even.py": {"01": "AC"}, "odd.py": {"01": "WA"}}


@needs("g++")
def test_a_library_checker_problem_that_lacks_a_header(project, bring):
    imported = bring(
        {
            "info.toml": "title = 'A + B'\ntimelimit = 5.0",
            "gen/example_00.in": "1 2\n",
            "in/example_00.in": "1 2\n",
            "out/example_00.out": "anything\n",
            "checker.cpp": '#include "testlib.h"\n#include "params.h"\nint main() { return OK; }',
            "params.h": "#define OK 0\n",
        }
    )
    assert "includes testlib.h, which the package lacks" in imported.err
    assert settings(project)["time_limit"] == 5
    project.write({"cases/p/checker/testlib.h": "", "solutions/p/a.py": SUM})
    assert verdicts(project) == {"a.py": {"example_00": "AC"}}


def test_a_cph_folder_and_a_saved_payload(project, bring):
    tests = [{"id": 1, "input": "1 2", "output": "3"}]
    problem = {"name": "Sum", "url": "C:\\a.py", "srcPath": "C:\\a.py", "tests": tests}
    other = {"name": "Other", "tests": [], "customCheckerPath": "c.py"}
    files = {".cph/.a.py_1.prob": json.dumps(problem), ".cph/.b.py_2.prob": json.dumps(other)}
    assert "checker c.py is left out" in bring(files | {"a.py": SUM}, zipped=False).err
    assert verdicts(project, "sum") == {"a.py": {"sample_1": "AC"}}
    project.write({"saved.json": json.dumps(problem | {"timeLimit": 250}).encode("utf-16")})
    project.popzero("import", "saved.json", "--name", "saved")
    assert settings(project, "saved") == {"format": 1, "title": "Sum", "time_limit": 0.25}


@pytest.mark.parametrize(
    ("members", "phrase"),
    [
        ({"../2.in": ""}, "outside"),
        ({"a\\..\\..\\2.in": ""}, "outside"),
        ({"/2.in": ""}, "outside"),
        ({"C:/2.in": ""}, "outside"),
        ({"2.in": Link("../elsewhere")}, "outside"),
        ({"here": Link("."), "here/up": Link(".."), "up/2.in": Link("x")}, "outside"),
        ({"2.in": Link("2.in")}, "broken link"),
        ({"2.in": "0" * 2**21}, "limit of 1 MiB"),
        ({"a/2.in": "0" * 2**19, "b": Link("a"), "c": Link("a")}, "limit of 1 MiB"),
        ({"a/problem.yaml": "", "b/problem.yaml": ""}, "import each"),
    ],
)
def test_an_unsafe_archive_leaves_nothing(project, bring, members, phrase):
    project.env["TMPDIR"] = str(project.home)
    bring({"1.in": "1\n"} | members, "--size-limit", 1).refused(phrase)
    assert is_untouched(project)
    assert os.listdir(project.home) == []


def test_a_folder_may_not_link_outside_itself(project, bring):
    project.write({"private.txt": "mine"})
    bring({"1.in": Link("../private.txt")}, zipped=False).refused("1.in", "outside")
    assert is_untouched(project)


def test_an_archive_that_understates_its_size_is_refused(project, bring):
    write_zip(project.root / "lie", {"1.in": "0" * 2**21})
    content = (project.root / "lie.zip").read_bytes()
    project.write({"lie.zip": content.replace(struct.pack("<I", 2**21), struct.pack("<I", 10))})
    project.popzero("import", "lie.zip", "--size-limit", 1).refused("cannot be read as a zip")
    assert is_untouched(project)
