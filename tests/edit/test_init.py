"""`init`."""


def test_init_replaces_nothing(project):
    project.write({"w/pyproject.toml": "# mine"})
    assert "kept your w/pyproject.toml" in project.popzero("init", "w").out
    assert (project.root / "w/pyproject.toml").read_text() == "# mine"
    assert project.popzero("init", "w").refused("a workspace already")


def test_an_empty_workspace(project):
    assert project.popzero("init", "w", "--empty").status == 0
    assert list((project.root / "w/solutions").iterdir()) == []
