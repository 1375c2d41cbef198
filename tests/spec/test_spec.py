"""`popzero spec`, and the commands that take a spec."""

import tomllib

import pytest

from popzero.spec.guess import guess_specs
from support import REPOSITORY, needs

ARRAY = "n:1..2e5; a[n]:1..1e9"
READ = "n = int(input()); a = list(map(int, input().split()))\n"
SAMPLES = {"1.in": "5\n3 1 40 1 5\n", "1.out": "40\n", "2.in": "2\n9 7\n", "2.out": "9\n"}


def folder(project, solution="print(max(a))", **others):
    files = {f"{name}.py": READ + text for name, text in {"a": solution, **others}.items()}
    return project.write(SAMPLES | files)


def stress(project, *flags):
    return project.popzero("stress", "a.py", "--seed", 1, "-j", 1, *flags)


@pytest.mark.parametrize(
    ("spec", "mistake", "words"),
    [
        ("n:1..5; a[m]:1..9", "m]", "no whole number named 'm'"),
        ("n:1..5; a[n]:1..9 sortd", "sortd", "did you mean 'sorted'?"),
        ("n:9..1", "9..1", "no number is in the range"),
        ("n:1-9", "1-9", "two dots"),
        ("n:1..9; a[n]", "a[n]", "has no range"),
        ("n:1..9; n*(x:1..9", "", "expected ')'"),
        ("n:1..9; n*(u v)", "u v", "has no range"),
        ("n:1..9; n*(u v) tre(n)", "tre(", "did you mean 'tree'?"),
        ("n:1..9 n*(x:1..9)", "n*(", "put ';'"),
        ("n:1..9; a[2n]:1..9", "n]", "2*n"),
        ("n:1..9^9^9", "9^9^9", "too large"),
        ("n:1..__import__('os')", "__import__", "no whole number named"),
    ],
)
def test_a_slip_is_pointed_at(project, spec, mistake, words):
    finished = project.popzero("spec", "--spec", spec, "--generate")
    message, shown, caret, _ = finished.err.splitlines()
    assert (finished.status, words in message) == (2, True), message
    assert shown[caret.index("^") :].startswith(mistake)
    assert mistake or caret.index("^") == len(shown)


@pytest.mark.parametrize(
    ("spec", "input", "words"),
    [
        (ARRAY, "3/1 0 2", "line 2, token 2: a is '0', but must be in 1..1e9"),
        (ARRAY, "3/1 2", "line 2, token 3: expected 3 values of a"),
        (ARRAY, "1/1//7", "line 4, token 1: expected the end of the input"),
        (ARRAY + " sorted", "3/1 3 2", "line 2, token 3: a must be sorted"),
        ("n:1..9; p[n] perm", "3/1 3 3", "line 2, token 3: p must be a permutation"),
        ("n:2..9; (n-1)*(u v) tree(n)", "4/1 2/2 1/3 4", "line 3, token 1: the edge 2 1 closes"),
        ("n,m:1..9; m*(u v) graph(n) connected", "3 1/1 2", "not connected"),
        ("n,m:1..9; m*(u v) graph(n) acyclic", "3 3/1 2/2 3/3 1", "has a cycle"),
        ("t:1..9; t*(n:1..9); sum n<=9", "2/5/5", "line 3, token 1: the sum of n reaches 10"),
        ("h,w:1..9; h*(s:[.A]{w}) once A", "2 2/A./.A", "line 3, token 1: A must appear once"),
        ("q:1..9; q*(1 x:1..9 | 2)", "2/2/3 1", "line 3, token 1: no kind of row starts with '3'"),
        ("n:1..9?; a[n]:1..9? sorted?", "2/5 x", "line 2, token 2"),
    ],
)
def test_check_names_the_line_the_token_and_the_rule(project, spec, input, words):
    project.write({"bad.in": input.replace("/", "\n")})
    finished = project.popzero("spec", "--spec", spec, "--check", "bad.in")
    assert (finished.status, words in finished.out) == (1, True), finished.out


def test_check_ignores_guesses_and_line_ends(project):
    project.write({"x.in": "3 \r\n70 -1 70\r\n\r\n".encode("utf-16")})
    spec = "n:1..2?; a[n]:1..9? sorted? distinct?"
    assert project.popzero("spec", "--spec", spec, "--check", "x.in").status == 0
    assert project.popzero("spec", "--spec", spec.rstrip("?"), "--check", "x.in").status == 1


def test_a_guess_is_printed_saved_and_then_used(project):
    folder(project).write({"problem.toml": "# mine\ntime_limit = 3\n[expect]\n"})
    guess = project.popzero("spec", "--json").json
    assert (guess["spec"], guess["guessed"]) == ("n:2..10?; a[n]:1..40?", True)
    assert project.popzero("spec", "a.py", "--save").out == guess["spec"] + "\n"
    project.popzero("spec", "a.py", "--spec", ARRAY, "--save").refused("--force")
    assert project.popzero("spec", "a.py", "--spec", ARRAY, "--save", "--force").status == 0
    text = (project.root / "problem.toml").read_text()
    assert (text[:6], tomllib.loads(text)["spec"]) == ("# mine", ARRAY)
    assert project.popzero("spec", "--json").json["guessed"] is False
    assert stress(project, "--runs", 5, "--json").json["spec"] == ARRAY


def test_inputs_need_no_answer_and_no_solution(project):
    project.write({"in/1.in": "2 3\n.#.\n...\n", "in/2.in": "1 4\n##..\n"})
    for place in (["--cases", "in"], ["in"]):
        assert project.popzero("spec", *place).out == "n:1..10? m:3..10?; n*(s:[#.]?{m})\n"


def test_when_nothing_fits_it_shows_how_to_type_a_spec(project):
    inputs = {"1.in": "to be\nor not to be\n", "2.in": "that\nis the\nquestion 7 ?\n"}
    project.write(inputs | {"a.py": "pass"})
    finished = project.popzero("spec", "--json")
    assert (finished.status, finished.json["spec"], "--spec" in finished.err) == (1, None, True)
    assert "mutants of the samples" in stress(project, "--runs", 9).out
    stress(project, "--slowest").refused("--spec", "--generator")


@pytest.mark.parametrize(
    ("samples", "spec"),
    [
        (["2/3/2 1 2/1/5"], "t:1..10?; t*(n:1..10?; a[n]:1..5?)"),
        (["4/0 1/1 2/1 3", "2/1 0"], "n:2..10?; (n-1)*(u v) tree(0..n-1)?"),
        (["30 20/21 40/0 0", "90 25/0 0"], "(1..10?)*(x:1..90? y:1..40?); 0 0"),
        (["S.#/..G", "G./#./.S"], "let w:1..10?; (1..10?)*(s:[#.GS]?{w}) once G S?"),
        (["2/0.5 1.25", "1/3.0"], "n:1..10?; a[n]:0.01..3.00?"),
        (["2//1/a//3/abb"], "t:1..10?; t*(blank; n:1..10?; s:[ab]?{n})"),
    ],
)
def test_the_usual_formats_are_guessed(samples, spec):
    assert guess_specs(sample.replace("/", "\n").encode() for sample in samples)[0].spec == spec


def test_a_spec_that_the_samples_contradict_says_where(project):
    folder(project)
    stress(project, "--spec", "n:1..9; n*(a:1..99)").refused("2.in", "line 2, token 2")
    narrow = "n:1..9; a[n]:1..9"
    project.popzero("spec", "a.py", "--spec", narrow, "--save").refused("1.in", "line 2, token 3")
    finished = stress(project, "--spec", narrow, "--runs", 3)
    assert (finished.status, "1.in does not fit" in finished.out) == (0, True)


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("n:10..20; a[n]:1..9 distinct", "no input that fits"),
        ("n:1..5; k:n+9..6", "no input that fits"),
        ("n:1..1e10; a[n]:1..9", "GB"),
        ("h,w:1..1e5; h*(s:[.#]{w})", "GB"),
        ("t:1..1e4; t*(n:1..2e5; a[n]:1..1e9)", "sum n<="),
    ],
)
def test_an_impossible_or_huge_spec_is_refused(project, spec, words):
    project.write({"a.py": "pass"})
    stress(project, "--slowest", "--spec", spec).refused(words)


def test_a_seed_and_a_size_give_one_input(project):
    def generated(seed):
        return project.popzero("spec", "--spec", ARRAY, "--generate", "--seed", seed, "--size", 500)

    n, *values = generated(1).out.split()
    assert (n, len(values)) == ("500", 500)
    assert generated(1).out == generated(1).out != generated(2).out


@pytest.mark.parametrize("name", ["brute", "slow", "naive", "a_brute", "brute_a"])
def test_a_neighbour_is_the_reference(project, name):
    """The spec allows one input, so that there is nothing to search or to shrink."""
    folder(project, "print(0)", b_brute="print(0)", **{name: "print(max(a))"})
    found = stress(project, "--spec", "n:1..1; a[n]:2..2", "--json").json
    assert (found["input"], found["expected"]) == ("1\n2\n", "2\n")


def test_a_finding_from_the_samples_is_the_smallest(project):
    folder(project, "print(max(a[:4]))", brute="print(max(a))")
    found = stress(project, "--json").json
    assert (found["input"], found["expected"]) == ("5\n1 1 1 1 2\n", "2\n")


def test_with_no_reference_a_crash_is_found(project):
    finished = stress(folder(project, "print(max(a) + 0 // (sum(a) - 6))"))
    assert (finished.status, "no reference" in finished.words) == (1, True)
    assert "ZeroDivisionError" in finished.out
    assert "may be illegal" in finished.words


def test_a_finding_names_the_pattern_that_it_breaks(project):
    folder(project, "print(max(a[0], a[1], *a))", brute="print(max(a))")
    found = stress(project, "--json").json
    assert (found["input"], found["needs"]) == ("1\n1\n", "n = 1")
    assert found["spec"].startswith("n:1..")


@pytest.mark.parametrize(
    "read",
    ["rows = [input() for _ in range(m)]", "rows = [sys.stdin.readline() for _ in range(m)]"],
)
def test_a_rival_replaces_a_guess_that_the_reference_cannot_read(project, read):
    """Both counts are 2 in the sample. The second way to read never crashes."""
    code = (
        f"import sys\nn, m = map(int, input().split())\n{read}\nprint(len(' '.join(rows).split()))"
    )
    project.write({"1.in": "2 2\n50\n70\n", "1.out": "2\n", "brute.py": code})
    found = stress(
        project.write({"a.py": "print(input().split()[1])"}), "--runs", 80, "--json"
    ).json
    assert found["found"] is False
    assert found["spec"].startswith("x:1..2? n:")


def test_a_reference_that_crashes_on_a_guess_is_not_blamed(project):
    folder(project, brute="assert sum(a) % 2 == 0; print(max(a))")
    finished = stress(project, "--runs", 40)
    assert (finished.status, "left out" in finished.words) == (0, True)
    folder(project, brute="assert a in ([3, 1, 40, 1, 5], [9, 7]); print(max(a))")
    finished = stress(project, "--runs", 40)
    assert (finished.status, "was dropped, because brute.py crashes" in finished.words) == (2, True)


def test_when_most_inputs_fail_the_spec_or_the_checker_is_doubted(project):
    folder(project, "print({5: 40, 2: 9}.get(n))", brute="print(max(a))")
    assert "several valid answers" in stress(project).words


def test_slowest_does_not_run_on_guessed_limits(project):
    stress(folder(project), "--slowest").refused("--spec 'n:2..10?; a[n]:1..40?'")
    stress(project, "--slowest", "--spec", "n:1..99?; a[n]:1..99").refused("real limits")


QUICKSORT = """
def sort(a):
    if not a:
        return a
    low, high = [x for x in a if x < a[0]], [x for x in a if x > a[0]]
    return sort(low) + [a[0]] * a.count(a[0]) + sort(high)
print(*sort(a))
"""
DEPTH = """
n = int(input())
near = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    near[u].append(v), near[v].append(u)
def depth(u, parent):
    return 1 + max([depth(v, u) for v in near[u] if v != parent], default=0)
print(depth(1, 0))
"""
UNORDERED_MAP = """
#include <cstdio>
#include <unordered_map>
int main() {
    std::unordered_map<int, int> seen;
    for (int x; scanf("%d", &x) == 1;) seen[x]++;
    for (size_t at = 0; at < seen.bucket_count(); at++) if (seen.bucket_size(at) > 1000) return 1;
}
"""


@pytest.mark.parametrize(
    ("name", "source", "spec", "shape"),
    [
        ("a.py", READ + QUICKSORT, "n:1..3000; a[n]:1..1e9", "sorted"),
        ("a.py", DEPTH, "n:2..5000; (n-1)*(u v) tree(n)", "path"),
        ("a.py", READ + "len(dict.fromkeys(a))", "n:1..3e5; a[n]:1..1e9", "dict_collisions"),
        pytest.param(
            "a.cpp",
            UNORDERED_MAP,
            "n:1..2e4; a[n]:1..1e9",
            "unordered_map_collisions",
            marks=needs("g++"),
        ),
    ],
    ids=["quicksort", "recursion", "dict", "unordered_map"],
)
def test_slowest_names_the_shape_that_hurt(project, name, source, spec, shape):
    project.write({name: source})
    finished = project.popzero("stress", name, "--slowest", "--spec", spec, "--json", "-j", 1)
    assert (finished.status, finished.json["slowest"]["family"]) == (1, shape)


def test_a_generator_gets_its_own_arguments(project):
    generator = "import sys; assert sys.argv[1] == '-n'; print(sys.argv[2]); print(sys.argv[3][2:])"
    folder(project, "print(max(a) + (n > 1))", brute="print(max(a))").write({"m ake.py": generator})
    finished = stress(project, "--generator", "'m ake.py' -n {size} --{seed}")
    assert (finished.status, "`m ake.py -n " in finished.words) == (1, True)
    stress(project, "--generator", "a.py {sise}").refused("{sise}", "{size}")
    project.write({"problem.toml": """generator = "'m ake.py' -n {size} --{seed}" """})
    assert stress(project, "--json").json["input"].startswith("2\n")


def test_generate_entries_and_scale_take_the_spec(project):
    entry = '[[generate]]\nfamily = "reversed"\nsize = 300'
    project.write(
        {
            "cases/p/problem.toml": f'spec = "{ARRAY}"\nreference = "good.py"\n{entry}',
            "solutions/p/good.py": READ + "print(max(a))",
            "solutions/p/first.py": READ + "print(a[0] if n == 300 else max(a))",
        }
    )
    assert project.verdicts("p/first") == {"first.py": {"reversed_300": "AC"}}
    assert project.popzero("pin", "p").status == 0
    settings = project.root / "cases/p/problem.toml"
    settings.write_text(settings.read_text().replace("1e9", "1e8"))
    assert "the spec no longer prints" in project.popzero("run", "p/first").words
    flags = "--scale", "--spec", "n:1..40; a[n]:1..9", "--budget", 1, "--json"
    [variant] = project.popzero("bench", "p/good", *flags).json["scaling"][0]["variants"]
    assert variant["points"][-1]["size"] == 40


@pytest.mark.parametrize("problem", ["red_knight", "pawn_exit", "cses_labyrinth"])
def test_a_shipped_spec_agrees_with_its_validator(project, problem):
    cases = REPOSITORY / "cases" / problem
    assert project.popzero("spec", "--cases", cases, "--check", *cases.glob("*.in")).status == 0
    spec = project.popzero("spec", "--cases", cases).out.strip()
    flags = "--spec", spec, "--validator", cases / "validate.py", "--runs", 40, "--max-size", 12
    assert stress(project.write({"a.py": "pass"}), *flags).status == 0


def test_wrong_order_is_caught_from_its_spec_alone(project):
    solution = REPOSITORY / "solutions/red_knight/wrong_order.py"
    spec = project.popzero("spec", solution).out.strip()
    found = project.popzero("stress", solution, "--spec", spec, "--seed", 1, "--json").json
    assert found["verdict"] == "WA"
    assert int(found["input"].split()[0]) <= 8


def test_rows_with_dependent_bounds_take_a_shape(project):
    flags = "spec", "--spec", "n:1..200_000; n*(l:1..1e9 r:l..1e9)", "--generate", "--shape"
    starts = [*map(int, project.popzero(*flags, "sorted").out.split()[1::2])]
    assert (len(starts), starts) == (10, sorted(starts))
    project.popzero(*flags, "path").refused("no shape 'path'")


def test_a_saved_guess_is_for_one_problem_and_is_still_loosened(project):
    cases = {"a1.in": "3\n4 5 4\n", "a1.out": "5\n", "b1.in": "xyz\n", "b1.out": "3\n"}
    project.write(cases | {"a.py": READ + "print(a[1])", "b.py": "print(len(input()))"})
    assert "a.problem.toml" in project.popzero("spec", "a.py", "--save").err
    assert project.popzero("spec", "b.py").out.startswith("s:")
    assert stress(project, "--json").json["needs"] == "n = 1"


def test_a_count_is_tried_above_the_samples(project):
    folder(project, "print(max(a) + (n > 15))", brute="print(max(a))")
    assert stress(project, "--json").json["needs"] == "n above 10"
