import os

import pytest
from hypothesis import HealthCheck, settings

from support import Project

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


@pytest.fixture(params=["linux", "portable"])
def each_backend(request, project):
    """Runs a test on both back ends. POPZERO_BACKEND=portable runs the whole suite on that one."""
    if os.environ.get("POPZERO_BACKEND", request.param) != request.param:
        pytest.skip("POPZERO_BACKEND picks the other back end")
    project.env["POPZERO_BACKEND"] = request.param
    return request.param
