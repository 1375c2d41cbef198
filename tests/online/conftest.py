import json
import os
import sys
from pathlib import Path

import pytest

from online.server import SECRET, USER, Server
from support import SUM

CLIPBOARD = """#!/bin/sh
case "$0 $*" in
  *pbpaste*|*" -o") /bin/cat "$HOME/clipboard" ;;
  *) /bin/cat > "$HOME/clipboard" ;;
esac
"""
BROWSER = '#!/bin/sh\nprintf "%s\\n" "$1" >> "$HOME/browser"\n'


@pytest.fixture
def serve():
    """Starts a server, and fails the test if any request broke its rules."""
    started = []

    def start(kind=Server, scenario="accepted"):
        started.append(kind(scenario))
        return started[-1]

    yield start
    for server in started:
        server.close()


@pytest.fixture
def user(project, serve):
    """A project that cannot reach a real judge, browser or clipboard."""
    if sys.platform == "win32":
        pytest.skip("the clipboard cannot be faked here")
    tools = project.home / "bin"
    tools.mkdir()
    scripts = dict.fromkeys(("xclip", "pbcopy", "pbpaste"), CLIPBOARD) | {"browser": BROWSER}
    for name, script in scripts.items():
        (tools / name).write_text(script)
        (tools / name).chmod(0o755)
    proxy = serve()
    unwanted = ("SUBMIT", "WAYLAND", "WSL")
    project.env = {
        key: value
        for key, value in project.env.items()
        if not key.startswith(unwanted) and not key.upper().endswith("_PROXY")
    }
    project.env |= {"PATH": str(tools), "BROWSER": str(tools / "browser"), "DISPLAY": "none"}
    project.env |= dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), proxy.origin)
    yield User(project)
    assert not proxy.requests


class User:
    def __init__(self, project):
        self.project, self.home = project, project.home
        self.popzero, self.write = project.popzero, project.write
        self.logins = project.home / ".config/popzero/logins.json"

    def has_problem(self, url, source=SUM):
        files = {"1.in": "1 2\n", "1.out": "3\n", "problem.toml": f"url = '{url}'\n"}
        self.write({f"cases/sum/{name}": text for name, text in files.items()})
        self.write({"solutions/sum/a.py": source})

    def is_logged_in(self, server):
        site = server.origin + server.site_path
        entry = {"judge": server.name, "site": site, "user": USER, "secret": SECRET}
        self.logins.parent.mkdir(parents=True, exist_ok=True)
        self.logins.write_text(json.dumps({"format": 1, "logins": [entry]}))

    def is_ready_for(self, server, source=SUM):
        self.has_problem(server.origin + server.problem_path, source)
        self.is_logged_in(server)

    def submit(self, *flags, **options):
        finished = self.popzero("submit", "sum", *flags, **options)
        assert SECRET not in finished.out + finished.err
        return finished

    def at_a_terminal(self, answer, *arguments):
        """Runs a command with this typed ahead; returns its status and output."""
        keyboard, terminal = os.openpty()
        os.write(keyboard, answer)
        with self.project.start(*arguments, stdin=terminal) as process:
            out, err = process.communicate(timeout=60)
        os.close(keyboard)
        os.close(terminal)
        return process.returncode, out + err

    def saw(self, name):
        """What the fake clipboard or browser was given."""
        path = Path(self.home, name)
        return path.read_text() if path.exists() else None
