"""The pytest plugin: one test for each solution and case.

pytest loads this in every project, so it imports the judge only inside a workspace.
"""

from collections.abc import Generator
from pathlib import Path

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
    if not _is_a_problem(file_path.parent):
        return others
    from popzero.plugin.pytest_items import collect

    # Only ours: pytest's own collector would import the solution, and so run it.
    return collect(file_path, parent)


@pytest.hookimpl(tryfirst=True)
def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """pytest skips folders with names such as dist and build, but a problem may have one."""
    if collection_path.name in config.getini("norecursedirs") and _is_a_problem(collection_path):
        return any(collection_path == Path(one).absolute() for one in config.option.ignore or ())
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Under xdist pytest-benchmark times nothing, so a comparison would pass whatever happened."""
    names = ("only", "compare", "compare_fail", "save", "autosave", "json")
    asked = [name for name in names if config.getoption(f"benchmark_{name}", None)]
    if asked and config.getoption("dist", "no") != "no" and _touches_a_workspace(config):
        flag = f"--benchmark-{asked[-1].replace('_', '-')}"
        raise pytest.UsageError(f"{flag} needs timings, and none are taken under xdist; drop -n")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """The keywords hold file names, and xdist cannot send a name that is not UTF-8."""
    report = yield
    if "solutions" in item.path.parts and not str(item.path).isprintable():
        keywords = report.keywords.items()
        report.keywords = {
            word.encode(errors="backslashreplace").decode(): value for word, value in keywords
        }
    return report


def _is_a_problem(folder: Path) -> bool:
    return folder.parent.name == "solutions" and (folder.parents[1] / "cases").is_dir()


def _touches_a_workspace(config: pytest.Config) -> bool:
    starts = [
        config.invocation_params.dir / path.partition("::")[0] for path in [".", *config.args]
    ]
    return any(
        (folder / "solutions").is_dir() and (folder / "cases").is_dir()
        for start in starts
        for folder in (start, *start.parents)
    )
