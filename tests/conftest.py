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
