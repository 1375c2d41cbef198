"""`popzero stress`, from the command line."""

import shlex
import signal

import pytest

from popzero.core.model import GeneratorArgs
from popzero.process.start_supervisor import uses_linux_backend
from popzero.stress.sizes import smaller_args
from support import REPOSITORY, eventually, needs

GENERATOR = """
    import random, sys
    random.seed(sys.argv[1])
    print(int(sys.argv[2]), random.randint(0, 99))
"""
READ = "import os, sys\nsize, value = map(int, input().split())\n"
VALIDATOR = READ + "assert size >= 1 and 0 <= value <= 99"
LOOSE = ("a.py", "--against", "brute.py", "--generator", "gen.py")
FORKED = "'popzero' in sys.modules"


def program(first=""):
    """A correct solution, once it has got past this line."""
    return f"{READ}{first}\nprint(size + value)\n"


def wrong_if(condition):
    return program(f"value += {condition}")


def stress(project, files, *flags, seed=1, jobs=1):
    project.write({"gen.py": GENERATOR, "brute.py": program(), "a.py": program()} | files)
    validator = ["--validator", "valid.py"] if "valid.py" in files else []
    return project.popzero("stress", *LOOSE, *validator, "--seed", seed, "-j", jobs, *flags)


def workspace(project, solution, settings=""):
    return project.write(
        {
            "cases/p/generate.py": GENERATOR,
            "cases/p/validate.py": VALIDATOR,
            "cases/p/problem.toml": f'reference = "good.py"\n{settings}',
            "solutions/p/good.py": program(),
            "solutions/p/bad.py": solution,
        }
    )


def shipped(project, target):
    path = REPOSITORY / "solutions" / f"{target}.py"
    return project.popzero("stress", path, "--seed", 1, "-j", 1, "--json").json


def test_red_knight_gives_the_smallest_board(project):
    assert shipped(project, "red_knight/wrong_order")["input"].split()[0] == "7"


def test_pawn_exit_gives_a_few_cells(project):
    assert len("".join(shipped(project, "pawn_exit/dfs")["input"].split())) <= 9


def test_the_finding_is_the_same_for_any_workers_and_the_printed_command_repeats_it(project):
    files = {"a.py": wrong_if("size > 1 and value % 5 == 0")}
    alone = stress(project, files, "--json").json
    assert alone["input"].split()[0] == "2"
    command = stress(project, files).out.partition("reproduce: popzero ")[2].splitlines()[0]
    assert project.popzero(*shlex.split(command), "-j", 3, "--json").json == alone


def test_the_time_budget_ends_a_search(project):
    finished = stress(project, {}, "--budget", 0.2)
    assert finished.status == 0
    assert "OK: no failure" in finished.out


@pytest.mark.parametrize(
    ("verdict", "fault"), [("TLE", "while True: pass"), ("MLE", "held = b'x' * (99 << 20)")]
)
def test_a_broken_limit_is_a_finding(verdict, fault, project):
    limit = ("--time-limit", 0.1) if verdict == "TLE" else ("--memory-limit", 50)
    found = stress(project, {"a.py": program(f"if size > 1:\n {fault}")}, *limit, "--json").json
    assert (found["verdict"], found["input"].split()[0]) == (verdict, "2")


def test_shrinking_keeps_to_the_same_failure(project):
    files = {
        "gen.py": "print(9, 90)",
        "valid.py": VALIDATOR,
        "a.py": program("[0][value >= 40]\n1 // (value > 20)"),
    }
    found = stress(project, files, "--json").json
    assert (found["verdict"], found["input"]) == ("RE", "1 40\n")
    assert "IndexError" in found["message"]


def test_a_slow_reference_limits_the_sizes_and_is_not_blamed(project):
    finished = stress(project, {"brute.py": program("while size > 3: pass")}, "--runs", 20)
    assert finished.status == 0
    assert "at sizes up to 3; 20 runs" in finished.words
    assert "reference brute.py was over the time limit" in finished.words


def test_a_generator_may_ignore_its_arguments(project):
    generator = "import random; print(1, random.randrange(10**9))"
    finished = stress(project, {"gen.py": generator, "a.py": wrong_if("value % 2")})
    assert finished.status == 1
    assert "no seed reproduces this" in finished.words
    assert "reproduce:" not in finished.out


@pytest.mark.parametrize(
    ("files", "blame"),
    [
        ({"brute.py": program("1 // (size < 3)")}, "reference brute.py failed"),
        ({"gen.py": "import sys; print(1, 1 // (int(sys.argv[2]) < 3))"}, "generator gen.py"),
        ({"valid.py": READ + "assert size < 3"}, "validator valid.py rejects"),
    ],
)
def test_a_fault_of_the_jury_names_the_program_and_the_seed(files, blame, project):
    stress(project, files, seed=5).refused(blame, "--seed 5", " 3`")


def test_beating_the_reference_is_its_fault(project):
    checker = "import sys; a, b = (int(open(f).read()) for f in sys.argv[2:]); exit(3 * (a < b))"
    files = {"check.py": checker, "brute.py": wrong_if("1")}
    stress(project, files, "--checker", "check.py").refused(
        "stored answer is wrong", "reference brute.py"
    )


def test_a_compile_error_is_the_solutions_or_the_jurys(project):
    finished = stress(project, {"a.py": "print("})
    assert (finished.status, finished.out.splitlines()[0]) == (1, "a.py: CE")
    stress(project, {"brute.py": "print("}).refused("reference brute.py does not compile")


def once(project):
    """True in the first run that asks."""
    marker = str(project.root / "marker")
    return f"not os.path.exists({marker!r}) and not os.mkdir({marker!r})"


@pytest.mark.parametrize("flags", [(), ("--no-fork",)])
def test_a_failure_that_does_not_repeat_is_flaky(flags, project):
    finished = stress(project, {"a.py": wrong_if(once(project))}, "--json", *flags)
    assert (finished.status, finished.json["flaky"]) == (1, True)


def test_a_reference_that_wavers_is_not_taken_for_a_flaky_solution(project):
    stress(project, {"brute.py": wrong_if(once(project))}).refused("brute.py gives different")


@pytest.mark.skipif(not uses_linux_backend(), reason="the fork server needs Linux")
@pytest.mark.parametrize("name", ["a.py", "brute.py"])
def test_nobody_is_blamed_for_a_failure_that_only_the_fork_server_shows(name, project):
    files = {name: program(f"assert not {FORKED}")}
    finished = stress(project, files, "--runs", 2)
    assert finished.status == 0
    assert "went on without forking" in finished.words
    assert "went on without forking" not in stress(project, files, "--runs", 2, "--no-fork").words


def test_a_failure_that_the_fork_server_hides_is_still_found(project):
    finished = stress(project, {"a.py": wrong_if(f"not {FORKED}")}, "--runs", 100)
    assert finished.status == 1


def test_a_shrunk_input_must_fail_cold(project):
    solution = wrong_if(f"value >= (5 if {FORKED} else 50)")
    files = {"gen.py": "print(1, 90)", "valid.py": VALIDATOR, "a.py": solution}
    found = stress(project, files, "--json").json
    assert int(found["input"].split()[1]) >= 50
    assert not found["flaky"]


def test_save_stores_a_case_once_and_overwrites_none(project):
    workspace(project, wrong_if("value >= 30"))
    project.write({"cases/p/stress_1.in": "1 1\n", "cases/p/stress_1.out": "2\n"})
    for seed in (1, 2):
        finished = project.popzero("stress", "p/bad", "--save", "--seed", seed, "-j", 1, "--json")
        assert finished.json["saved"] == "stress_2"
    stored = {path.name: path.read_text() for path in project.root.glob("cases/p/stress*")}
    assert stored == {
        "stress_1.in": "1 1\n",
        "stress_1.out": "2\n",
        "stress_2.in": "1 30\n",
        "stress_2.out": "31\n",
    }


def test_a_finding_that_cannot_be_saved_is_still_shown(project):
    finished = stress(project, {"a.py": wrong_if("1"), "tests": "a file"}, "--save")
    assert finished.refused("not saved") and "a.py: WA" in finished.out


def test_what_is_missing_is_named(project):
    workspace(project, program()).write({"a.py": program(), "gen.py": GENERATOR})
    project.popzero("stress", "p/good").refused("itself the reference", "--against")
    project.popzero("stress", "a.py", "--cases", "solutions").refused("--generator")
    assert "no reference" in project.popzero("stress", "a.py", "--generator=gen.py", "--runs=1").out
    assert project.popzero("stress", "p/good", "--against", "bad", "--runs", 1).status == 0
    assert project.popzero("stress", "p/good", "--against", "a.py", "--runs", 1).status == 0


def test_an_interactive_problem_needs_no_reference(project):
    interactor = """
        import sys
        size, value = map(int, open(sys.argv[1]).read().split())
        print(size, value, flush=True)
        sys.exit(int(input()) != size + value)
    """
    project.write({"talk.py": interactor, "gen.py": GENERATOR, "a.py": wrong_if("size > 1")})
    finished = project.popzero(
        "stress", "a.py", "--generator", "gen.py", "--interactor", "talk.py", "-j", 1, "--save"
    )
    assert finished.status == 1
    assert "interactor < 2 " in finished.out
    assert [path.name for path in (project.root / "tests").iterdir()] == ["stress_1.in"]


@needs("gcc")
def test_other_languages_take_part(project):
    source = '#include <stdio.h>\nint main(){int a,b;scanf("%d%d",&a,&b);printf("%d",a+b%64);}'
    workspace(project, program()).write({"solutions/p/narrow.c": source})
    assert project.popzero("stress", "p/narrow", "-j", 1, "--json").json["input"] == "1 64\n"


def test_ctrl_c_reports_what_was_found_so_far(project):
    waiting = project.root / "waiting"
    validator = (
        f"{VALIDATOR}\nif value < 90: os.mkdir({str(waiting)!r}); __import__('time').sleep(9)"
    )
    project.write({"gen.py": "print(1, 90)", "valid.py": validator})
    project.write({"a.py": wrong_if("1"), "brute.py": program()})
    with project.start("stress", *LOOSE, "--validator", "valid.py", "-j", 1) as process:
        assert eventually(waiting.exists)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, err) == (130, "interrupted\n")
    assert "1 90" in out and "cut short" in out


FAMILIES = """
    [[generate]]
    family = "easy"
    size = 7
    [[generate]]
    family = "hard"
    size = 3
"""


def slowest(project, spin_s, *flags):
    spin = f"import time\nwhile value and time.process_time() < {spin_s}: pass"
    workspace(project, program(spin), FAMILIES)
    generator = "import sys; print(sys.argv[2], int('hard' in sys.argv))"
    project.write({"cases/p/generate.py": generator})
    return project.popzero("stress", "p/bad", "--slowest", "--runs", 6, "-j", 1, *flags)


def test_slowest_tries_each_family_at_full_size(project):
    finished = slowest(project, 0.2, "--json", "--save")
    assert (finished.status, finished.json["verdict"], finished.json["input"]) == (0, "AC", "7 1\n")
    assert finished.json["slowest"]["family"] == "hard"
    assert (project.root / "cases/p/slowest_1.out").read_text() == "8\n"


def test_slowest_fails_over_the_time_limit(project):
    finished = slowest(project, 9, "--time-limit", 0.2)
    assert finished.status == 1
    assert "p/bad: TLE" in finished.out and " 7 hard`" in finished.words


@pytest.mark.parametrize("size", [2, 9, 22, 1000])
def test_shrinking_tries_every_small_size(size):
    sizes = {recipe.size for recipe in smaller_args(GeneratorArgs("", size))}
    assert {*range(1, min(size, 13)), size - 1} <= sizes and max(sizes) <= size
