"""The engine works with no command line, from any folder, and can be cancelled."""

import threading

import pytest

from popzero.core.model import Verdict
from popzero.judge.engine import Engine, RunOptions
from popzero.judge.events import Built, CaseJudged, NotJudged, SolutionDone, Started
from popzero.problems.config.workspace import open_workspace
from support import SUM, eventually, recorded, recording_pid, sums_in, survivors


@pytest.fixture(autouse=True)
def elsewhere(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.home))
    monkeypatch.chdir(project.home)


def test_events_come_in_order(project, capfd):
    project.write({"p/main.py": SUM, "p/main.pas": ""} | sums_in("p/tests", "1", "2"))
    events = []
    with Engine(open_workspace(project.root), RunOptions(["p"]), events.append) as engine:
        outcome = engine.run()
    kinds = [NotJudged, Started, Built, CaseJudged, CaseJudged, SolutionDone]
    assert [type(event) for event in events if type(event) in kinds] == kinds
    assert [result.verdict for result in outcome.results] == [Verdict.AC]
    assert [gap.path.name for gap in outcome.gaps] == ["main.pas"]
    assert capfd.readouterr() == ("", "")


def test_a_run_that_is_cancelled_halfway_leaves_no_process(project):
    log = project.home / "pids"
    parent = f"print(os.getppid(), file=open({str(log)!r}, 'a'), flush=True)"
    stuck = (
        f"import os, time\n{parent}\nos.fork() or os.setsid()\n{recording_pid(log)}\ntime.sleep(99)"
    )
    project.write({"a/main.py": SUM, "b/main.py": stuck, "c/main.py": SUM})
    project.write({"b/problem.toml": "time_limit = 60"})
    project.write(sums_in("a/tests") | sums_in("b/tests") | sums_in("c/tests"))
    with Engine(open_workspace(project.root), RunOptions(["a", "b", "c"])) as engine:

        def cancel_when_stuck():
            eventually(lambda: len(recorded(log)) == 3)
            engine.cancel()

        threading.Thread(target=cancel_when_stuck).start()
        outcome = engine.run()
    assert (outcome.is_cancelled, outcome.ok) == (True, False)
    assert [result.solution.problem.name for result in outcome.results] == ["a"]
    assert (len(recorded(log)), survivors(log)) == (3, [])
