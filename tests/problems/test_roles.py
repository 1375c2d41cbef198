"""Every command has the same view of what a file is for."""

import pytest

from support import SUM, sums_in

WRONG = "print(input())\n"
GENERATOR = "import random\nprint(random.randint(1, 9), 1)"


@pytest.mark.parametrize(
    ("solution", "brute_force", "generator"),
    [
        ("main.py", "brute.py", "gen.py"),
        ("s.py", "s__Good.py", "s__Generator.py"),
        ("a.py", "a_naive.py", "gen_a.py"),
    ],
)
def test_stress_uses_what_list_calls_a_tool_even_with_no_samples(
    project, solution, brute_force, generator
):
    project.write({solution: WRONG, brute_force: SUM, generator: GENERATOR})
    listing = project.popzero("list").words
    assert ("a brute force" in listing, "a generator" in listing) == (True, True)
    assert project.popzero("stress", solution, "--runs", "5").status == 1


@pytest.mark.parametrize("name", ["a_brute.py", "a_fast.py"])
def test_a_named_version_has_the_cases_of_its_source(project, name):
    project.write({"a.py": SUM, name: WRONG} | sums_in(".", "a1"))
    assert list(project.verdicts(name)[name].values()) == ["WA"]


def test_a_second_try_in_the_problems_own_folder_is_a_variant(project):
    project.write({"a/a.py": SUM, "a/a1.py": WRONG, "a/in1.txt": "1 2", "a/ans1.txt": "3"})
    assert project.verdicts() == {"a.py": {"1": "AC"}, "a1.py": {"1": "WA"}}


def test_words_in_a_docstring_import_nothing(project):
    project.sum_workspace().write({"solutions/sum/other.py": WRONG})
    project.write({"solutions/sum/good.py": f'"""Do not\nimport other\n"""\n{SUM}'})
    assert project.popzero().status == 1


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("1.py", "open('hack.in', 'w').write('1 1')\nprint('done')"),
        ("make.cpp", 'int main() { freopen((name + ".in").c_str(), "w", stdout); }'),
        ("loop.py", "import subprocess\nprint(subprocess.run(['python3', 'p.py']))"),
    ],
)
def test_what_a_file_does_counts_for_more_than_its_name(project, name, source):
    project.write({"p/p.py": SUM, f"p/{name}": source} | sums_in("p", "1", "2"))
    assert project.verdicts() == {"p.py": {"1": "AC", "2": "AC"}}


def test_an_interactor_that_reads_only_its_input_is_used(project):
    interactor = """
        import sys
        print(open(sys.argv[1]).read().strip(), flush=True)
        sys.exit(input() != "3")
    """
    project.write({"main.py": SUM, "interact.py": interactor, "tests/1.in": "1 2"})
    assert project.verdicts() == {"main.py": {"1": "AC"}}


def test_a_problem_hides_no_command(project):
    project.write({"solutions/cache/main.py": SUM} | sums_in("cases/cache"))
    assert "caches" in project.popzero("cache", "--json").json
    assert project.verdicts("cache") == {"main.py": {"1": "AC"}}


def test_a_nested_project_is_built_with_its_own_libraries(project):
    project.write({"inner/pyproject.toml": "tool.popzero.libraries = ['shelf']"})
    project.write(
        {"inner/shelf/three.py": "N = 3", "inner/p/main.py": "import three\nprint(three.N)"}
    )
    assert project.write(sums_in("inner/p/tests")).verdicts() == {"main.py": {"1": "AC"}}
