"""Case files as people name and save them."""

import codecs
import os
from pathlib import Path

import pytest

from popzero.core.errors import UserError
from popzero.problems.pairing import find_cases, pair
from support import SUM

ECHO_BYTES = "import sys\nprint(sys.stdin.buffer.read().hex())"
SAVED = {
    "bom": lambda data: codecs.BOM_UTF8 + data,
    "utf16_crlf": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "utf16_big_endian": lambda data: codecs.BOM_UTF16_BE + data.decode().encode("utf-16-be"),
    "utf32": lambda data: data.decode().encode("utf-32"),
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "crcrlf": lambda data: data.replace(b"\n", b"\r\r\n"),
    "old_mac": lambda data: data.replace(b"\n", b"\r"),
}


@pytest.mark.parametrize("save", [SAVED["bom"], SAVED["utf16_crlf"], bytes.rstrip])
def test_the_solution_reads_clean_input(project, save):
    clean = "é 1\n2\n".encode()
    case = project.judge(ECHO_BYTES, input=save(clean), answer=save(clean.hex().encode() + b"\n"))
    assert case["verdict"] == "AC"
    assert (project.root / "tests/1.in").read_bytes() == save(clean)


def test_exact_mode_changes_nothing(project):
    exact = "--compare", "exact"
    assert (
        project.judge(ECHO_BYTES, *exact, input=b"1\r\n2", answer=b"310d0a32\n")["verdict"] == "AC"
    )
    assert project.judge(SUM, *exact, answer=b"3\r\n")["verdict"] == "WA"


def test_damaged_utf16_is_not_the_solutions_fault(project):
    case = project.judge(SUM, input="1 2\n".encode("utf-16")[:-1])
    assert case["verdict"] == "JE"
    assert "1.in" in case["message"]


@pytest.mark.parametrize(
    ("input", "answer"),
    [
        ("test/sample-{}.in", "test/sample-{}.out"),
        ("{}.in", "{}.ans"),
        ("input/input{}.txt", "output/output{}.txt"),
        ("in/case{}.txt", "out/case{}.txt"),
        ("in/{}", "out/{}"),
        ("in/example_{}.in", "out/example_{}.out"),
        ("tests/{}", "tests/{}.a"),
        ("I.{}", "O.{}"),
        ("input{}.txt", "output{}.txt"),
        ("INPUT{}.TXT", "Output{}.txt"),
        ("Big{}.IN", "big{}.Out"),
        ("{}.in.txt", "{}.out.txt"),
        ("in{}.txt", "ans{}.txt"),
        ("{}_input.txt", "{}_output.txt"),
        ("sample_input_{}.txt", "sample_output_{}.txt"),
        ("sum.in.{}a", "sum.out.{}a"),
        ("input_{}", "output_{}"),
        ("{}/input.txt", "{}/output.txt"),
    ],
)
def test_pairs_are_found_in_natural_order(input, answer):
    pairs = [(input.format(number), answer.format(number)) for number in (1, 2, 10)]
    junk = [
        ".DS_Store",
        "._1.in",
        "__MACOSX/7.in",
        "7.in~",
        "7.out.bak",
        "#7.in#",
        "in/.7.swp",
        "notes.txt",
        "check.py",
    ]
    listed = sorted([*junk, *(name for both in pairs for name in both)])
    assert [found[1:] for found in pair(listed, Path())] == pairs


def test_samples_come_first_and_letter_case_can_tell_cases_apart():
    names = ["a.in", "A.in", "sample_1.in", "a.out"]
    expected = [("sample_1", "sample_1.in", None), ("A", "A.in", None), ("a", "a.in", "a.out")]
    assert pair(names, Path()) == expected


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        (["1.out"], "1.out: an expected output with no input"),
        (["1.in", "1.out", "1.ans"], "1.ans and 1.out: two answers for 1.in"),
        (["1.in", "input1.txt"], "1.in and input1.txt: two inputs"),
    ],
)
def test_files_that_do_not_pair_are_named(names, complaint):
    with pytest.raises(UserError, match=complaint):
        pair(names, Path())


def test_no_expected_output_is_never_accepted(project):
    project.write({"a.py": "print('the output')", "tests/1.in": "1", "tests/check.py": "exit(0)"})
    finished = project.popzero("a.py", "--cases", "tests")
    assert finished.status == 1
    assert "UNCHECKED" in finished.out
    assert "the output" in finished.out


def test_an_empty_expected_output_is_still_compared(project):
    assert project.judge("", answer="")["verdict"] == "AC"
    assert project.judge("print(1)", answer="")["verdict"] == "WA"


def test_odd_paths(project):
    folder = 'it\'s "é" [1] $HOME {source}; x'
    project.write(
        {f"{folder}/a b.py": SUM, f"{folder}/t/[*].in": "1 2", f"{folder}/t/[*].out": "3"}
    )
    assert (
        project.popzero("run", f"{folder}/a b.py", "--cases", f"{folder}/t", "--case", "[*]").status
        == 0
    )


def test_linked_folders_are_followed_once(project):
    project.write(
        {"a.py": SUM, "more/2.in": "1 1", "more/2.out": "2", "tests/1.in": "1", "tests/1.out": "1"}
    )
    (project.root / "tests/more").symlink_to("../more")
    (project.root / "tests/loop").symlink_to(".")
    cases = project.popzero("a.py", "--json").json["solutions"][0]["cases"]
    assert [case["case"] for case in cases] == ["1", "more/2"]


def test_named_input_and_output_files(project):
    project.write({"tests/problem.toml": "input_file = 'sum.in'\noutput_file = 'sum.out'"})
    unclosed = (
        "out = open('sum.out', 'w')\nout.write(str(sum(map(int, open('sum.in').read().split()))))"
    )
    assert project.judge(unclosed + "\nprint('debugging')")["verdict"] == "AC"
    assert project.judge("print(3)")["message"] == "it did not write the file sum.out"
    assert "read from sum.in" in project.judge(SUM)["message"]
    project.judge("open('sum.in', 'w').write('spoiled')")
    assert (project.root / "tests/1.in").read_text() == "1 2\n"


def test_a_fifo_is_not_a_case(project):
    os.mkfifo(project.write({"tests/1.in": ""}).root / "tests/pipe.in")
    assert [case.name for case in find_cases(project.root / "tests")] == ["1"]
