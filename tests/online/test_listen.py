import contextlib
import http.client
import json
import os
import re
import socket
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from popzero.core.errors import UserError
from popzero.problems.layouts.cph import read_payload
from support import SUM, eventually

pytestmark = pytest.mark.skipif(os.name == "nt", reason="stops the listener with a signal")


def payload(**changes):
    return {
        "name": "A. Sum",
        "group": "Example - Round 1",
        "url": "https://example.org/round/1/A",
        "memoryLimit": 256,
        "timeLimit": 1500,
        "tests": [{"input": "1 2\n", "output": "3\n"}],
        "input": {"type": "stdin"},
        "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}},
        "batch": {"id": "b", "size": 1},
    } | changes


class Listener:
    def __init__(self, process):
        self.process = process
        self.port = int(re.search(r"localhost:(\d+)", process.stdout.readline())[1])

    def post(self, body, host="127.0.0.1", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Content_Type": "application/json"} | headers
        with contextlib.closing(http.client.HTTPConnection(host, self.port, timeout=20)) as client:
            client.request("POST", "/", body, {k.replace("_", "-"): v for k, v in headers.items()})
            return client.getresponse().status

    def stop(self):
        """All that it printed. What it had acknowledged is on disk by then."""
        self.process.terminate()
        said = "".join(self.process.communicate(timeout=30))
        assert self.process.returncode == 130
        assert "Traceback" not in said
        return said


@pytest.fixture
def listener(project):
    for folder in ("cases", "solutions"):
        (project.root / folder).mkdir()
    with project.start("listen", "--port", 0) as process:
        try:
            yield Listener(process)
        finally:
            process.kill()


def problems(project):
    return {
        path.parent.name: tomllib.loads(path.read_text(encoding="utf-8"))
        for path in project.root.glob("cases/*/problem.toml")
    }


def test_what_is_acknowledged_while_it_stops_is_saved(project, listener):
    acknowledged = []

    def send_until_it_is_gone():
        with contextlib.suppress(OSError, http.client.HTTPException):
            for number in range(60):
                assert listener.post(payload(name=f"p{number}", url="")) == 200
                acknowledged.append(f"p{number}")

    # Saving is slower than answering, so the signal comes while some problems still wait.
    with ThreadPoolExecutor(1) as pool:
        sender = pool.submit(send_until_it_is_gone)
        assert eventually(lambda: len(acknowledged) >= 10 or sender.done())
        listener.stop()
        sender.result()
    assert len(acknowledged) >= 10
    assert set(acknowledged) <= problems(project).keys()


def test_a_problem_arrives_with_its_limits_files_and_samples(project, listener):
    files = {"input": {"type": "file", "fileName": "sum.in"}}
    assert listener.post(payload(**files), Origin="chrome-extension://abcdef") == 200
    assert "solutions/a_sum/main.py" in listener.stop()
    assert problems(project)["a_sum"] == {
        "format": 1,
        "title": "A. Sum",
        "url": "https://example.org/round/1/A",
        "time_limit": 1.5,
        "memory_limit": 256,
        "input_file": "sum.in",
    }
    project.write(
        {"solutions/a_sum/main.py": "print(sum(map(int, open('sum.in').read().split())))"}
    )
    assert project.popzero("run", "a_sum").status == 0


def test_a_contest_of_twenty_sent_at_once_with_one_title_and_one_url(project, listener):
    batch = {"id": "c", "size": 20}
    contest = [payload(batch=batch, tests=[{"input": f"{n}\n", "output": ""}]) for n in range(20)]
    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(listener.post, contest * 2)) == {200}
    listener.stop()
    inputs = [int(path.read_text()) for path in project.root.glob("cases/*/*.in")]
    assert sorted(inputs) == list(range(20))
    assert len(problems(project)) == len(list(project.root.glob("solutions/*/main.py"))) == 20


def test_every_title_gets_a_safe_folder_of_its_own(project, listener):
    titles = ["../../up", "A/B", "A+B", "CON", "Run", "和", "差", "", 'x"\n\x1b\ud800', "Café"]
    for title in titles:
        assert listener.post(payload(name=title, url="")) == 200
    listener.post(payload(name="Café", url="https://example.org/other"))
    listener.post(payload(name="B. Мосты", languages={"java": {"taskClass": "BMosty"}}))
    listener.stop()
    assert set(problems(project)) == {
        *("up", "a_b", "a_b_2", "con_problem", "run_problem", "problem", "problem_2"),
        *("problem_3", "x", "cafe", "cafe_2", "b_mosty"),
    }


def test_a_second_arrival_only_adds_samples(project, listener):
    listener.post(payload())
    assert eventually((project.root / "solutions/a_sum").exists)
    settings = (project.root / "cases/a_sum/problem.toml").read_text() + "tolerance = 0.1\n"
    mine = {
        "solutions/a_sum/main.py": SUM,
        "cases/a_sum/problem.toml": settings,
        "cases/a_sum/sample_1.out": "3.0\n",
        "cases/a_sum/sample_2.in": "5 5\n",
    }
    project.write(mine)
    listener.post(payload(tests=[*payload()["tests"], {"input": "2 2\n", "output": "4\n"}]))
    said = listener.stop()
    assert "added sample_3" in said
    assert "another answer for sample_1" in said
    assert {name: (project.root / name).read_text() for name in mine} == mine
    assert list(problems(project)) == ["a_sum"]


def test_what_cannot_be_judged_as_sent_is_named(project, listener):
    listener.post(payload(name="talk", interactive=True))
    listener.post(payload(name="tiny", memoryLimit=4))
    listener.post(payload(name="pattern", input={"type": "regex", "pattern": ".*"}))
    said = listener.stop()
    for name, phrase in ("talk", "interactive"), ("tiny", "4 MiB"), ("pattern", "stdin"):
        assert re.search(f"warning: {name}: .*{phrase}", said)
        assert re.search(f"# .*{phrase}", (project.root / f"cases/{name}/problem.toml").read_text())
    assert problems(project)["talk"]["interactive"] is True
    assert sorted(os.listdir(project.root / "cases/talk")) == ["problem.toml", "transcript.md"]


def test_pages_and_garbage_are_refused_and_it_goes_on_listening(project, listener):
    address = "127.0.0.1", listener.port
    with socket.create_connection(address) as stalled, socket.create_connection(address) as noise:
        stalled.sendall(
            b"POST / HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n"
        )
        noise.sendall(b"\x16\x03\x01 \xff\r\n\r\n")
        assert listener.post(payload(), Origin="https://example.org") == 403
        assert listener.post(payload(), Origin="null") == 403
        assert listener.post(payload(), Host="localhost.example.org") == 403
        assert listener.post(payload(), Content_Type="text/plain") == 415
        assert listener.post(b" " * (17 << 20)) == 413
        assert listener.post(b"", Content_Length="-1") == 411
        escaping = payload(output={"type": "file", "fileName": "../x"})
        for body in b"{", b"\xff", b"[" * 10**5, [], payload(tests=[1]), escaping:
            assert listener.post(body) == 400
        assert listener.post(payload(name="last")) == 200
    assert listener.stop().count("refused a request") >= 12
    assert os.listdir(project.root / "cases") == ["last"]


def test_it_answers_on_ipv6_too(listener):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    assert listener.post(payload(), host="::1") == 200


@pytest.mark.skipif(not os.path.exists("/proc/net/tcp"), reason="reads Linux's socket table")
def test_it_binds_to_loopback_only(listener):
    with open("/proc/net/tcp") as table:
        bound = re.findall(rf"(\w+):{listener.port:04X} 0+:0000", table.read())
    assert bound == ["0100007F"]


def test_it_says_why_it_cannot_start(project):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        project.sum_workspace().popzero("listen", "--port", port).refused(f"{port} is taken")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "size", "java", "input"]), inner, max_size=2)
    ),
    max_leaves=3,
)


@given(st.sampled_from([*payload(), "interactive"]), JSON)
def test_a_field_of_any_shape_is_read_or_refused(key, value):
    assert read_payload(payload()).problem.settings["title"] == "A. Sum"
    with contextlib.suppress(UserError):
        settings = read_payload(payload(**{key: value})).problem.settings
        assert settings["title"].isprintable()
        assert settings["time_limit"] is None or settings["time_limit"] > 0
