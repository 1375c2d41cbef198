"""`run --watch`."""

import signal

from support import SUM, eventually, needs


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


@needs("gcc")
def test_a_header_outside_the_watched_folders_affects_only_its_users(project):
    source = '#define H "../../far/n.inc"\n#include H\nint main() { __builtin_puts(N); }'
    project.write(
        {"solutions/p/a.c": source, "solutions/p/b.py": "print(3)", "far/n.inc": '#define N "3"'}
    )
    project.write({"cases/p/1.in": "", "cases/p/1.out": "3"})
    log = project.home / "log"
    with log.open("w") as screen, project.start("--watch", stdout=screen, stderr=screen) as watcher:
        try:
            assert eventually(lambda: "waiting for a save" in log.read_text())
            project.write({"far/n.inc": '#define N "4"'})
            assert eventually(lambda: "FAILED: 1 of 1 solution (p/a WA)" in log.read_text())
        finally:
            watcher.kill()
