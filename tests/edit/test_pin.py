"""`pin` changes nothing in problem.toml but the hashes."""

import hashlib
import re
import tomllib

import pytest

from core.test_cache import GENERATED, saving


def test_pin_keeps_an_edit_that_is_saved_meanwhile(project):
    path = project.root / "cases/sum/problem.toml"
    edit = "title = 'new'\nreference = 'good.py'\n[[generate]]\nsize = 9\n[[generate]]\nsize = 5\n"
    project.sum_workspace().write(
        GENERATED | {"cases/sum/generate.py": saving(path, edit) + "print(1, 5)"}
    )
    assert project.popzero("pin", "sum").status == 0
    stored = tomllib.loads(path.read_text())
    assert (stored["title"], stored["generate"][0]) == ("new", {"size": 9})
    assert stored["generate"][1]["input_sha256"] == hashlib.sha256(b"1 5\n").hexdigest()


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8-sig", "utf-16", "utf-32"])
def test_pin_keeps_every_letter_the_line_ends_and_a_link(project, encoding):
    text = "# заметка\r\ntitle = 'Сумма'\r\n" + GENERATED["cases/sum/problem.toml"].replace(
        "\n", "\r\n"
    )
    project.sum_workspace().write(GENERATED | {"real.toml": text.encode(encoding)})
    (link := project.root / "cases/sum/problem.toml").unlink()
    link.symlink_to("../../real.toml")
    assert project.popzero("pin", "sum").status == 0
    pinned = (project.root / "real.toml").read_bytes().decode(encoding)
    assert pinned.startswith(text)
    assert re.fullmatch(r'(\w+_sha256 = "\w{64}"\r\n){2}', pinned.removeprefix(text))
