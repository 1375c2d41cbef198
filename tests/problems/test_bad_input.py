"""Bad input gets a line or two that name the cause, and status 2."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from popzero.core.errors import UserError
from popzero.problems.config.toml import parse_toml
from support import SUM

TOO_MUCH = {
    "arrays": ("a = " + "[" * 1000 + "]" * 1000, "32 levels"),
    "tables": ("a = " + "{a = " * 1000 + "1" + "}" * 1000, "32 levels"),
    "a_few_arrays": ("title = " + "[" * 40 + "]" * 40, "32 levels"),
    "keys": ("title" + ".a" * 400_000 + " = 1", "32 levels"),
    "header": ("[expect" + '."a"' * 200_000 + "]", "32 levels"),
    "decimal": ("time_limit = " + "9" * 5000, "100 digits"),
    "hexadecimal": ("time_limit = 0x" + "f" * 5000, "100 digits"),
    "size": ("#" * (2 << 20), "1,024 KiB"),
}
PASTED = {
    "no_break_space": (
        "time_limit\u00a0= 1",
        "line 2 has a no-break space (U+00A0); type an ordinary space",
    ),
    "curly_quotes": ("python = \u201cpypy3\u201d", 'left double quotation mark (U+201C); type "'),
    "closing_quote": ('python = "pypy3\u201d', "right double quotation mark"),
    "apostrophes": ("python = \u2018pypy3\u2019", "type ' in its place"),
    "dash": ("tolerance = 1e\u20136", "en dash (U+2013); type -"),
    "wide_equals": ("time_limit \uff1d 1", "type = in its place"),
    "invisible": ("\u200btime_limit = 1", "zero width space (U+200B); remove it"),
    "code_fence": ("```toml\ntime_limit = 1\n```", "line 2 is a code fence"),
}


@pytest.mark.parametrize("file", ["cases/sum/problem.toml", "pyproject.toml"])
@pytest.mark.parametrize("name", TOO_MUCH | PASTED)
def test_toml(project, file, name):
    text, cause = (TOO_MUCH | PASTED)[name]
    header = "[tool.popzero]" if file == "pyproject.toml" else "# notes"
    finished = project.sum_workspace().write({file: f"{header}\n{text}\n".encode()}).popzero()
    assert finished.refused(file, cause)
    assert len(finished.err) < 200


@given(st.text("a1 =.\"'[]{}#\n\u00a0\u201d`", max_size=30))
def test_any_toml_is_read_as_the_standard_library_reads_it_or_refused(text):
    try:
        expected = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        with pytest.raises(UserError, match="not valid TOML"):
            parse_toml(text, "file")
    else:
        assert parse_toml(text, "file") == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("problem.yaml", "a: 1\n" * 8_000_000, "limit of 64 KiB"),
        ("problem.yaml", "a: " + "[" * 30_000, "nested too deeply"),
        ("data/secret/testdata.yaml", "a: 1\n" * 1_000_000, "limit of 64 KiB"),
        ("submissions/submissions.yaml", "'" + "{a,b}" * 40 + "': {}", "1000 names"),
        ("domjudge-problem.ini", "\n" * 2_000_000, "limit of 1,024 KiB"),
        ("problem.xml", "<a>" + "<b/>" * 2_000_000, "limit of 4,096 KiB"),
        ("info.toml", "a = " + "[" * 1000, "32 levels"),
    ],
    ids=["yaml", "deep_yaml", "group", "pattern", "ini", "xml", "toml"],
)
def test_a_small_zip_with_huge_settings(project, name, content, cause):
    project.popzero("init", ".", "--empty")
    members = {
        "data/secret/1.in": "",
        "data/secret/1.ans": "",
        "gen/a.py" if name.endswith(("xml", "toml")) else "submissions/accepted/a.py": "",
        name: content,
    }
    with zipfile.ZipFile(project.root / "p.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for member, text in members.items():
            archive.writestr(member, text)
    assert project.popzero("import", "p.zip").refused(cause)


@pytest.mark.parametrize(
    ("header", "right"),
    [
        ("tools.popzero", "tool.popzero"),
        ("tool.Popzero", "tool.popzero"),
        ("popzero", "tool.popzero"),
        ("tool.pop-zero", "tool.popzero"),
        ("popzero.languages.cpp", "tool.popzero.languages.cpp"),
        ("tool.popzero", None),
        ("dependency-groups.popzero", None),
        ("tool.poetry", None),
    ],
)
def test_a_misspelled_table_is_refused(project, header, right):
    finished = (
        project.sum_workspace().write({"pyproject.toml": f"[{header}]\ntime_limit = 1"}).popzero()
    )
    error = f"error: pyproject.toml: [{header}] is misspelled; popzero reads [{right}]\n"
    assert (finished.status, finished.err) == ((2, error) if right else (0, ""))


@pytest.mark.skipif(
    os.geteuid() == 0 and not shutil.which("setpriv"), reason="root may write anywhere"
)
def test_a_read_only_folder_is_named(project):
    (folder := project.sum_workspace().root / "cases/sum").chmod(0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    argv = [*as_a_user, sys.executable, "-m", "popzero", "add", "sum", "--answer", "9"]
    finished = subprocess.run(
        argv, input="4 5", cwd=project.root, env=project.env, capture_output=True, text=True
    )
    folder.chmod(0o755)
    assert (finished.returncode, finished.stderr) == (
        2,
        "error: cases/sum: cannot write there: Permission denied\n",
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize(
    ("odd", "escaped"),
    [("x\udcff", r"x\udcff"), ("x\ny", r"x\ny"), ("x\x1b[2J", r"x\x1b[2J")],
    ids=["not_utf8", "newline", "escape"],
)
def test_odd_names_are_judged_and_shown_escaped(project, odd, escaped):
    project.write(
        {
            f"solutions/{odd}/{odd}.py": SUM,
            f"cases/{odd}/{odd}.in": "1 2",
            f"cases/{odd}/{odd}.out": "4",
        }
    )
    project.write({f"cases/{odd}/1.in": "1 2", f"cases/{odd}/1.out": "3"})
    finished = project.popzero("--html", "r.html")
    assert (finished.status, f"{escaped}/{escaped}: WA on {escaped}" in finished.out) == (1, True)
    assert project.verdicts() == {f"{odd}.py": {"1": "AC", odd: "WA"}}
    for flags in (["-v", "--junitxml", "r.xml"], ["-n", "1"]):
        tested = project.pytest("solutions", *flags)
        assert (tested.status, "1 failed, 1 passed" in tested.out) == (1, True), tested.out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name: " + "[" * 1000 + "]" * 1000, "limit of 32 levels"),
        ("name: &a [*a]", "limit of 32 levels"),
        (
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)),
            "aliases",
        ),
    ],
    ids=["deep", "endless", "aliases"],
)
def test_yaml_past_a_limit_is_refused_in_place(project, text, cause):
    project.write({"problem.yaml": text, "submissions/accepted/a.py": "", "data/secret/1.in": ""})
    assert project.popzero().refused(cause)


def test_folders_past_the_limit_are_refused(project):
    project.write({"d/" * 150 + "main.py": ""})
    assert project.popzero("list").refused("limit of 100")
