"""The pytest plugin, run as users run it."""

import json
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from support import REPOSITORY, SUM, eventually, recorded, recording_pid, sums_in, survivors


@pytest.fixture
def sums(project):
    return project.sum_workspace()


def outcomes(finished):
    """From the lines of `pytest -v`: {"good.py::1": "PASSED"}."""
    lines = [line.split() for line in finished.out.splitlines() if line.startswith("solutions/")]
    return {words[0].removeprefix("solutions/sum/"): words[1] for words in lines if len(words) > 1}


def test_one_test_for_each_solution_and_case(sums):
    sums.write({"solutions/sum/bad.py": "print(3)", "solutions/sum/notes.md": ""})
    finished = sums.pytest("-v")
    assert outcomes(finished) == {
        "bad.py::1": "PASSED",
        "bad.py::2": "FAILED",
        "good.py::1": "PASSED",
        "good.py::2": "PASSED",
    }
    assert "line 1, token 1: expected '42', found '3'" in finished.out
    assert "rerun: popzero run sum/bad --case 2" in finished.out


def test_a_named_solution_is_judged_and_never_imported(sums):
    sums.write({"solutions/sum/test_it.py": SUM})
    assert outcomes(sums.pytest("-v", "solutions/sum/test_it.py", "-k", "2")) == {
        "test_it.py::2": "PASSED"
    }


def test_expectations(sums):
    expect = "[expect]\n'wrong.py' = ['WA']\n'good.py' = ['WA']\n'greedy.py' = ['MLE']"
    sums.write({"cases/sum/problem.toml": expect, "solutions/sum/wrong.py": "print(3)"})
    found = outcomes(sums.write({"solutions/sum/greedy.py": "[0] * 10**15"}).pytest("-v"))
    assert [found[f"wrong.py::{name}"] for name in ("1", "2", "expected_WA")] == [
        "PASSED",
        "XFAIL",
        "PASSED",
    ]
    assert [found[f"greedy.py::{name}"] for name in "12"] == ["XFAIL", "SKIPPED"]
    assert found["good.py::expected_WA"] == "FAILED"


def test_xdist(sums):
    finished = sums.pytest("-n", "2")
    assert (finished.status, "2 passed" in finished.out) == (0, True)


def test_a_bad_setting_is_a_collection_error(sums):
    finished = sums.write({"cases/sum/problem.toml": "timelimit = 1"}).pytest()
    assert finished.status == 2
    assert "did you mean 'time_limit'" in finished.out


def test_other_projects_are_left_alone(project):
    test = "import sys\ndef test_it(): assert 'popzero.judge' not in sys.modules"
    assert "1 passed" in project.write({"solutions/one/test_a.py": test}).pytest().out


@pytest.mark.parametrize("method", ["signal", "thread"])
def test_the_judges_limit_comes_before_pytest_timeouts(sums, method):
    sums.write(
        {
            "solutions/sum/good.py": "import time; time.sleep(9)",
            "cases/sum/problem.toml": "time_limit = 0.1",
        }
    )
    finished = sums.pytest(
        "--timeout=0.2", f"--timeout-method={method}", "solutions/sum/good.py::1"
    )
    assert "idle past the wall limit" in finished.out


@pytest.mark.parametrize("method", ["signal", "thread"])
def test_no_process_outlives_a_pytest_timeout(sums, method):
    log = sums.root / "pids"
    conftest = """
        import pytest
        def pytest_collection_modifyitems(items):
            items[0].add_marker(pytest.mark.timeout(2), append=False)
    """
    source = f"import time\n{recording_pid(log)}\nif input() == '1 2': time.sleep(15)\nprint(42)"
    sums.write(
        {
            "conftest.py": conftest,
            "solutions/sum/good.py": source,
            "cases/sum/problem.toml": "time_limit = 30",
        }
    )
    finished = sums.pytest(f"--timeout-method={method}")
    assert "Timeout" in finished.out
    assert recorded(log)
    assert eventually(lambda: not survivors(log), seconds=4)
    assert method == "thread" or "1 failed, 1 passed" in finished.out


def test_timings_are_cpu_time_grouped_by_case_and_only_of_right_answers(sums):
    sums.write(
        {
            "solutions/sum/good.py": "import time; time.sleep(0.15)\n" + SUM,
            "solutions/sum/bad.py": "print(3)",
        }
    )
    finished = sums.pytest("--benchmark-only", "--benchmark-json=saved.json", "-k", "2")
    assert "1 failed, 1 passed" in finished.out
    (saved,) = json.loads((sums.root / "saved.json").read_text())["benchmarks"]
    assert (saved["group"], saved["name"]) == ("sum: 2", "time[good.py-2]")
    assert 0 < saved["stats"]["median"] < 0.15


def test_stored_baselines(sums):
    timing = "--benchmark-only", "-k", "2"
    assert sums.pytest(*timing, "--benchmark-save=before").status == 0
    against = "--benchmark-compare", "--benchmark-compare-fail=median:0.1"
    assert sums.pytest(*timing, *against).status == 0
    sums.write(
        {"solutions/sum/good.py": "import time\nwhile time.process_time() < 0.2: pass\n" + SUM}
    )
    with sums.start("-p", "popzero.plugin", *timing, *against, module="pytest") as process:
        assert "Performance has regressed" in "".join(process.communicate())
    assert process.returncode != 0
    under_xdist = sums.pytest(*against, "-n", "2")
    assert under_xdist.status == 4
    assert "drop -n" in under_xdist.err


def test_a_problem_may_have_a_name_that_pytest_skips(sums):
    for folder in ("solutions", "cases"):
        (sums.root / folder / "sum").rename(sums.root / folder / "dist")
    assert "2 passed" in sums.pytest().out
    assert "no tests ran" in sums.pytest("--ignore", "solutions/dist").out


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_case_name_that_is_not_utf8(sums):
    sums.write({"cases/sum/\udcff.in": "1 2", "cases/sum/\udcff.out": "4"})
    assert "1 failed, 2 passed" in sums.pytest().out


def test_pytest_collects_a_tree_on_request(project):
    for number in range(12):
        project.write({f"p{number:02}/sol.py": SUM} | sums_in(f"p{number:02}", "1", "2"))
    project.write({"p01/sol.py": "print(3)", "p02/problem.toml": "x", "p03/sum_test.py": "exit(1)"})
    project.write(
        {"build/sol.py": SUM, "test_own.py": "def test_it(): assert True"} | sums_in("build")
    )
    assert "1 passed" in project.pytest("test_own.py").out
    finished = project.pytest("--popzero", "-n2")
    assert "2 failed, 23 passed" in finished.out
    assert "FAILED p01/sol.py::2" in finished.out
    assert "2 passed" in project.pytest("--popzero", "p00/sol.py").out
    project.write({"p00/3.in": "1 1"})
    assert "3 passed" in project.pytest("--popzero", "--popzero-allow-unchecked", "p00").out


def test_pytest_collects_nested_problems_of_a_workspace(project):
    project.sum_workspace().write({"solutions/abc/a/m.py": "print(0)"} | sums_in("cases/abc/a"))
    assert "1 failed, 2 passed" in project.pytest().out


def test_the_declared_pytest_benchmark_is_one_that_works():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    required = next(Requirement(line) for line in project["dependencies"] if "benchmark" in line)
    assert list(required.specifier.filter(["5.0.0", "5.0.1"])) == ["5.0.1"]
