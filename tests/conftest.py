import os

import pytest
from hypothesis import HealthCheck, settings

from support import NO_SETSID, Project, patch_supervisors

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
collect_ignore = ["format_1"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(params=["linux", "linux_without_setsid", "portable"])
def each_backend(request, project):
    """Runs a test on each back end. POPZERO_BACKEND=portable runs the whole suite on that one."""
    backend, _, lacking = request.param.partition("_without_")
    if os.environ.get("POPZERO_BACKEND", backend) != backend:
        pytest.skip("POPZERO_BACKEND picks the other back end")
    project.env["POPZERO_BACKEND"] = backend
    if lacking:
        patch_supervisors(project, NO_SETSID)
    return backend


# Each of these takes several seconds or more. `make test-quick` leaves them out.
SLOW_MODULES = """
    bad_input baseline bench bench_history bundle_java_rust bundle_small cache changed dependencies
    download exec extension facilities faults guides import interactive languages large_runs
    live_round packages plugin precompiled profile profiles random_edits search show spec
    spec_properties stress stress_from_samples stress_planted submit checkers misread_verdicts
"""


def pytest_itemcollected(item):
    is_about_examples = item.path.parent.name == "examples"
    if is_about_examples or item.path.stem.removeprefix("test_") in SLOW_MODULES.split():
        item.add_marker("slow")
