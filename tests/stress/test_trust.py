"""A finding says how far it can be trusted, and OK means that a search took place."""

import pytest

from support import needs

ARRAYS = {"tests/1.in": "3\n1 2 3\n", "tests/1.out": "6\n", "tests/2.in": "4\n10 7 7 2\n"}
ARRAYS |= {"tests/2.out": "26\n", "brute.py": "input()\nprint(sum(map(int, input().split())))"}
MISSES_FIVES = "input()\nprint(sum(int(word) for word in input().split() if word != '5'))"
GRAMMAR = "INT(3,50,n) NEWLINE REP(n, SPACE) INT(1,1000000) END NEWLINE"
INT_SUM = """
    #include <cstdio>
    int main() { int n, s = 0, x; scanf("%d", &n);
        while (n--) { scanf("%d", &x); s += x; } printf("%d\\n", s); }
"""


def search(project, *arguments, runs=300):
    finished = project.popzero("stress", *arguments, "--seed=1", f"--runs={runs}", "--json")
    return finished.status, finished.json


def test_only_a_validator_or_a_typed_spec_confirms_a_finding(project):
    project.write(ARRAYS | {"a.py": MISSES_FIVES, "v.ctd": GRAMMAR})
    status, guessed = search(project, "a.py")
    assert (status, guessed["confirmed"]) == (1, False)
    assert int(guessed["input"].split()[0]) >= 3  # no sample is smaller
    assert (
        "may be illegal" in project.popzero("stress", "a.py", "--seed=1").words.split("FAILED")[1]
    )
    status, checked = search(project, "a.py", "--validator", "v.ctd")
    assert (status, checked["confirmed"], sorted(checked["input"].split())) == (1, True, [*"1135"])
    assert search(project, "a.py", "--spec", "n:1..9; a[n]:1..9")[1]["confirmed"] is True


def test_a_packages_grammar_filters_with_no_flag_and_allows_large_values(project):
    wrong = "input()\nprint(sum(int(word) % 100000 for word in input().split()))"
    package = {"problem.yaml": "limits: {time_limit: 1}", "input_validators/v.ctd": GRAMMAR}
    package |= {
        "submissions/accepted/b.py": ARRAYS["brute.py"],
        "submissions/wrong_answer/a.py": wrong,
    }
    project.write(package | {"data/sample/1.in": "3\n1 2 3\n", "data/sample/1.ans": "6\n"})
    status, found = search(
        project, "submissions/wrong_answer/a.py", "--against", "submissions/accepted/b.py"
    )
    assert (status, found["confirmed"]) == (1, True)
    assert sorted(map(int, found["input"].split())) == [1, 1, 3, 100000]


def test_an_imported_grammar_still_filters(project):
    package = {"problem.yaml": "limits: {time_limit: 1}", "input_validators/v.ctd": GRAMMAR}
    package |= {"data/sample/1.in": "3\n1 2 3\n", "data/sample/1.ans": "6\n"}
    package |= {"submissions/accepted/b.py": ARRAYS["brute.py"]}
    project.write({f"k/{name}": text for name, text in package.items()})
    project.popzero("init", ".", "--empty")
    assert project.popzero("import", "k", "--name", "p").status == 0
    assert project.write({"solutions/p/a.py": MISSES_FIVES}).popzero("run", "p").status == 0
    status, found = search(project, "p/a")
    assert (status, found["confirmed"]) == (1, True)


def test_a_broken_grammar_is_named(project):
    project.write(ARRAYS | {"a.py": MISSES_FIVES, "v.ctd": "INT(1,"})
    assert project.popzero("stress", "a.py", "--validator", "v.ctd").refused("v.ctd is not a valid")


def test_a_format_with_no_spec_is_mutated(project):
    expression = "print(eval(open(0).read().replace('\\n', ' ').replace('PLUS', '+')))"
    text = "".join(f"( {n} PLUS{' 1 PLUS' * (n * n % 7)}\n" for n in range(2, 14)) + "3" + " )" * 12
    project.write({"brute.py": expression, "tests/1.in": text})
    project.write(
        {
            "a.py": expression.replace(
                "open(0).read()", "open(0).read().replace('3 PLUS 1 PLUS\\n', '0+')"
            )
        }
    )
    status, found = search(project, "a.py")
    assert (status, found["spec"], "3 PLUS 1 PLUS\n" in found["input"]) == (1, None, True)


@needs("g++")
def test_an_overflow_is_found_from_small_samples(project):
    status, found = search(project.write(ARRAYS | {"a.cpp": INT_SUM}), "a.cpp")
    assert (status, "1e9" in found["needs"]) == (1, True)
    assert sum(map(int, found["input"].split()[1:])) >= 2**31


@needs("g++")
def test_an_input_that_breaks_the_reference_accuses_nobody(project):
    project.write(ARRAYS | {"a.cpp": INT_SUM.replace("int n, s = 0, x;", "int n, x; long s = 0;")})
    project.write({"a.cpp": (project.root / "a.cpp").read_text().replace('"%d\\n"', '"%ld\\n"')})
    status, found = search(project.write({"b.cpp": INT_SUM}), "a.cpp", "--against", "b.cpp")
    assert (status, "debug build fails" in found["warnings"][-1]) == (0, True)


@needs("g++")
def test_the_debug_build_finds_a_bad_index_that_gives_the_right_answer(project):
    source = """
        #include <iostream>
        #include <vector>
        int main() { int n; std::cin >> n; std::vector<int> a(5); long s = 0;
            for (int i = 0; i < n; i++) { std::cin >> a[i]; s += a[i]; } std::cout << s; }
    """
    project.write(ARRAYS | {"a.cpp": source})
    spec = "a.cpp", "--spec", "n:1..6; a[n]:1..10"
    assert search(project, *spec, runs=60)[0] == 0
    status, found = search(project, *spec, "--debug")
    assert (status, found["verdict"], found["message"][:6]) == (1, "RE", "a.cpp:")


def test_a_pattern_that_is_likely_a_rule_is_tried_the_other_way(project):
    project.write({"1.in": "6\n1 2 3 4 5 7\n", "2.in": "7\n10 20 30 40 50 60 61\n"})
    project.write({"brute.py": "input(); print(max(map(int, input().split())))"})
    status, found = search(project.write({"a.py": "input(); print(input().split()[-1])"}), "a.py")
    numbers = list(map(int, found["input"].split()[1:]))
    assert (status, numbers == sorted(numbers)) == (2, False)
    assert "the samples suggest is not allowed" in found["inconclusive"]


def test_a_search_that_judged_too_little_is_inconclusive(project):
    project.write(ARRAYS | {"a.py": ARRAYS["brute.py"], "no.py": "exit(1)"})
    status, found = search(project, "a.py", "--validator", "no.py", runs=40)
    assert (status, found["different_inputs"], found["rejected"]) == (2, 0, 40)
    finished = project.write({"gen.py": "print(1); print(4)"}).popzero(
        "stress", "a.py", "--runs=20"
    )
    assert finished.status == 2
    assert "INCONCLUSIVE: the generator repeats 1 different input" in finished.words


def test_the_budget_ends_a_validator_that_never_does(project):
    project.write(ARRAYS | {"a.py": MISSES_FIVES, "v.py": "import time\ntime.sleep(500)"})
    project.write({"tests/problem.toml": "checker_time_limit = 400\ntime_limit = 0.1"})
    finished = project.popzero("stress", "a.py", "--validator", "v.py", "--budget", "0.5")
    assert (finished.status, "INCONCLUSIVE" in finished.out) == (2, True)


@pytest.mark.parametrize(("reads_answer", "status"), [("", 1), ("open(sys.argv[3]).read()[0]", 0)])
def test_a_checker_that_needs_no_answer_needs_no_brute_force(project, reads_answer, status):
    checker = f"""
        import sys
        {reads_answer}
        n = int(open(sys.argv[1]).read())
        sys.exit(sorted(map(int, open(sys.argv[2]).read().split())) != list(range(n)))
    """
    project.write({"main.py": "print(*range(min(int(input()), 5)))", "check.py": checker})
    project.write({"tests/1.in": "3", "tests/1.out": "2 1 0"})
    assert search(project, "main.py", "--spec", "n:1..50", runs=60)[0] == status
