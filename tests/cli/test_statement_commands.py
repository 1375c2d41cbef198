"""A statement gives its limits to spec, stress and bench, wherever it lies."""

import pytest

STATEMENT = """Input
The first line contains an integer $n$ ($1 \\le n \\le 2 \\cdot 10^4$).
The second line contains $n$ integers $a_1, \\ldots, a_n$ ($0 \\le a_i \\le 10^6$).
It is guaranteed that an answer exists.

Output
Print the sum.
"""
SPEC = "n:1..2e4; a[n]:0..1e6"
RIGHT = "input()\nprint(sum(map(int, input().split())))\n"
PROBLEM = {"p/main.py": RIGHT, "p/tests/1.in": "3\n1 2 2\n", "p/tests/1.out": "5\n"}
PROBLEM |= {"p/tests/2.in": "4\n9 4 4 7\n", "p/tests/2.out": "24\n"}


@pytest.mark.parametrize(
    "files",
    [
        {"p/statement.md": STATEMENT},
        {"p/README.md": STATEMENT.replace("\n", "\r\n").encode("utf-8-sig")},
        {"p/README.md": STATEMENT.encode("utf-16")},
        {"p/main.py": "".join(f"# {line}\n" for line in STATEMENT.splitlines()) + RIGHT},
    ],
    ids=["statement", "windows", "utf16", "comment"],
)
def test_a_statement_beside_the_solution_needs_no_flag(project, files):
    found = project.write(PROBLEM | files).popzero("spec", "p", "--json").json
    assert (found["spec"], found["unread"]) == (SPEC, ["It is guaranteed that an answer exists"])
    assert [source["name"] for source in found["sources"]] == ["n", "a"]


def test_a_pasted_statement_is_kept_and_serves_later_commands(project):
    finished = project.write(PROBLEM).popzero("spec", "p", "--statement", "-", stdin=STATEMENT)
    assert (finished.out, "not understood" in finished.err) == (f"{SPEC}\n", True)
    found = project.popzero("stress", "p", "--slowest", "--runs", "1", "--json").json
    assert (found["slowest"]["size"], found["confirmed"]) == (20000, False)
    other = STATEMENT.replace("10^6", "10^7")
    assert "holds another" in project.popzero("spec", "p", "--statement=-", stdin=other).err
    assert project.popzero("spec", "p").out == f"{SPEC}\n"


def test_a_finding_says_that_it_rests_on_the_statement(project):
    wrong = RIGHT.replace("split())))", "split())) % 1000003)")
    project.write(PROBLEM | {"p/main.py": wrong, "p/brute.py": RIGHT, "s.tex": STATEMENT})
    found = project.popzero("stress", "p/main.py", "--statement=s.tex", "--seed=1", "--json").json
    assert (found["found"], found["confirmed"], found["statement"]) == (True, False, "s.tex")
    assert "the statement was read rightly" in found["warnings"][0]
    assert max(map(int, found["input"].split())) <= 10**6


def test_a_pasted_tolerance_and_letter_case_set_the_comparison(project):
    text = STATEMENT + "The absolute error may not exceed $10^{-4}$. Print it in any case."
    project.write(PROBLEM | {"p/main.py": RIGHT.replace("split())))", "split())) + 1e-5)")})
    assert project.popzero("p").status == 1
    said = project.popzero("spec", "p", "--statement", "-", stdin=text).err
    assert "now allows an error of 0.0001 and any letter case" in said
    assert project.popzero("p").status == 0


def test_a_text_that_is_no_statement_changes_nothing(project):
    guess = project.write(PROBLEM).popzero("spec", "p").out
    finished = project.popzero("spec", "p", "--statement", "-", stdin="Buy milk, and 2 eggs.")
    assert (finished.out, "is not used" in finished.err) == (guess, True)
    assert not list(project.root.rglob("statement.md"))
    assert project.popzero("spec", "p", "--statement=-", stdin="x" * 600_000).refused("512 KiB")
    assert project.popzero("spec", "p", "--statement=nowhere").refused("no file")


def test_a_readme_beside_several_problems_is_not_taken(project):
    project.write({"a.py": RIGHT, "b.py": RIGHT, "a1.in": "3\n1 2 2\n", "README.md": STATEMENT})
    assert project.popzero("spec", "a.py", "--json").json["statement"] is None


def test_bench_grows_the_input_by_the_statement(project):
    project.write(PROBLEM | {"p/statement.md": STATEMENT})
    finished = project.popzero("bench", "p", "--scale", "--max-size", "8", "--budget", "0.3")
    assert (finished.status, SPEC in finished.err) == (0, True)


def test_another_answer_is_no_failure_if_the_statement_allows_any(project):
    text = STATEMENT + "If there are several answers, print any of them."
    project.write(PROBLEM | {"p/brute.py": "input(); print(0)", "p/statement.md": text})
    finished = project.popzero("stress", "p/main.py", "--seed=1", "--json")
    assert (finished.status, "add a checker" in finished.json["inconclusive"]) == (2, True)
