"""A layout or a task type is one new file and one row, as docs/architecture.md says."""

import importlib.util
import re
import shutil

from support import REPOSITORY, SUM

ARCHITECTURE = (REPOSITORY / "docs/architecture.md").read_text()


def extended(project, module, table, anchor):
    """Judge with a copy of popzero that has the module and the row which the manual shows."""
    package = shutil.copytree(REPOSITORY / "src/popzero", project.home / "src/popzero")
    code, row = re.search(
        rf"(?s)# {module}\n(.*?)\n# In {table}.*?\n(.*?)```", ARCHITECTURE
    ).groups()
    (package / module).write_text(code)
    text = (package / table).read_text()
    end = text.index("\n)\n", text.index(anchor))
    (package / table).write_text(f"{text[:end]}\n{row.strip()},{text[end:]}")
    project.env["PYTHONPATH"] = str(package.parent)


def verdicts(finished):
    return {one["solution"]: one["verdict"] for one in finished.json["solutions"]}


def test_a_new_layout_is_judged_in_place_and_imported(project):
    extended(project, "problems/layouts/one_file.py", "problems/layouts/table.py", "LAYOUTS = (")
    project.write(
        {"add/cases.txt": "1 2 => 3\n20 22 => 42\n", "add/a.py": SUM, "add/b.py": "print(3)"}
    )
    assert verdicts(project.popzero("run", "add", "--json")) == {"a.py": "AC", "b.py": "WA"}
    assert verdicts(project.popzero("run", "add/b.py", "--json")) == {"b.py": "WA"}
    project.popzero("init", ".", "--empty")
    assert project.popzero("import", "add", "--name", "sum").status == 0
    assert verdicts(project.popzero("run", "sum", "--json")) == {"a.py": "AC", "b.py": "WA"}


def test_a_new_task_type_is_chosen_in_problem_toml(project):
    extended(project, "judge/tasks/crash_only.py", "core/model.py", "TASK_TYPES = (")
    project.sum_workspace().write(
        {"solutions/sum/wrong.py": "print(0)", "solutions/sum/bad.py": "1 / 0"}
    )
    project.write({"cases/sum/problem.toml": "crash_only = true"})
    assert verdicts(project.popzero("--json")) == {
        "bad.py": "RE",
        "good.py": "AC",
        "wrong.py": "AC",
    }


def test_one_accepted_case_imports_only_what_it_needs(project):
    project.write({"a.py": SUM, "tests/1.in": "1 2\n", "tests/1.out": "3\n"}).popzero("run", "a.py")
    finished = project.popzero(
        "run", "a.py", env={"PYTHONVERBOSE": "1", "POPZERO_BACKEND": "linux"}
    )
    imported = set(re.findall(r"(?m)^import '([\w.]+)'", finished.err))
    assert "popzero.judge.tasks.batch" in imported
    unneeded = """
        bench edit online stress spec report.drawing report.failure compare.explain judge.checker
        judge.tasks.interactive languages.bundling languages.compiler problems.layouts.kattis
        problems.layouts.parts
    """
    for name in unneeded.split():
        assert importlib.util.find_spec(f"popzero.{name}")
        assert f"popzero.{name}" not in imported
    assert not imported & {"dataclasses", "json", "tomllib", "difflib", "statistics"}
