"""`run --watch`."""

import signal

from support import SUM, eventually


def test_each_save_judges_what_it_affects(project):
    project.sum_workspace().write({"solutions/sum/other.py": SUM})
    log = project.root / "solutions/sum/log.txt"

    def after(files, round):
        project.write(files)
        assert eventually(lambda: log.read_text().count("waiting for a save") >= round)
        return log.read_text().split("waiting for a save")[round - 1]

    with log.open("w") as screen, project.start("--watch", stdout=screen, stderr=screen) as watcher:
        try:
            assert "OK: 2 solutions" in after({}, 1)
            assert "FAILED: 1 of 1 solution" in after({"solutions/sum/other.py": "print(3)"}, 2)
            assert "did you mean" in after({"cases/sum/problem.toml": "timelimit = 1"}, 3)
            assert "FAILED: 1 of 2" in after({"cases/sum/problem.toml": "time_limit = 1"}, 4)
            watcher.send_signal(signal.SIGTERM)
            watcher.wait(timeout=10)
        finally:
            watcher.kill()
