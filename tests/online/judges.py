"""The four judges' protocols, checked strictly."""

import base64
import html
import re

from online.server import COMPILER_SAYS, COOKIE, SECRET, USER, Reply, Server


class Kattis(Server):
    name, site_path, problem_path, language = "kattis", "", "/problems/hello", "Python 3"
    credential, contest, assignment = "password", None, None

    def answer(self, request):
        assert request.headers["User-Agent"] == "kattis-cli-submit"
        if (request.method, request.path) == ("POST", "/login"):
            assert request.form.keys() == {"user", "script", self.credential}
            good = {"user": USER, "script": "true", self.credential: SECRET}
            if request.form != good or self.scenario == "bad login":
                return Reply(f"Incorrect credentials {request.body.decode()}", 403)
            return Reply("Login successful!", headers={"Set-Cookie": COOKIE})
        assert request.headers["Cookie"] == COOKIE
        if (request.method, request.path) == ("POST", "/submit"):
            return self.submit(*request.multipart())
        assert (request.method, request.path) == ("GET", "/submissions/5030066")
        assert request.query == {"json": ""}
        states = {"accepted": 16, "rejected": 14, "compile error": 8, "judge error": 6}
        return self.progress([self.status(5, 1)], lambda: self.status(states[self.scenario], 3))

    def submit(self, fields, files):
        assert fields.pop("contest", None) == self.contest
        assert fields.pop("assignment", None) == self.assignment
        fixed = {"submit": "true", "submit_ctr": "2", "script": "true"}
        assert fields == fixed | {"language": self.language, "problem": "hello"}
        [(part, name, kind, content)] = files
        assert (part, kind) == ("sub_file[]", "application/octet-stream") and "/" not in name
        if self.scenario == "rate limit":
            wait = "Your next token will regenerate in 42 seconds."
            return Reply(f"You are out of submission tokens.<br />{wait}")
        return self.take(name, content, Reply("Submission received. Submission ID: 5030066."))

    def status(self, state, done):
        row = '<td data-type="status"><i></i>x</td><td data-type="cpu">0.25&nbsp;s</td>'
        feedback = f"<h3>Compiler</h3><pre>{html.escape(COMPILER_SAYS)}</pre>" if state == 8 else ""
        texts = {"row_html": row + "<i></i>" * 3, "feedback_html": feedback}
        return {"status_id": state, "testcase_index": done} | texts


class Domjudge(Server):
    name, site_path, problem_path, language = "domjudge", "/dj", "/dj/team/problems#B", "python3"

    def __init__(self, scenario="accepted"):
        super().__init__(scenario)
        self.contests = [
            {"id": "1", "shortname": "old", "name": "Old", "allow_submit": False},
            {"id": "7", "shortname": "demo", "name": "Demo"},
        ]

    def answer(self, request):
        good = "Basic " + base64.b64encode(f"{USER}:{SECRET}".encode()).decode()
        given = request.headers["Authorization"]
        if given != good or self.scenario == "bad login":
            return Reply({"code": 401, "message": f"Unauthorized: {given}"}, 401)
        match request.method, request.path.split("/")[1:]:
            case "GET", ["dj", "api", "contests"]:
                return Reply(self.contests)
            case "GET", ["dj", "api", "contests", "7", "problems"]:
                rows = ("flt", "A", "Floats"), ("hello", "B", "Hello World")
                return Reply([dict(zip(("id", "label", "name"), row, strict=True)) for row in rows])
            case "GET", ["dj", "api", "contests", "7", "languages"]:
                rows = ("py2", "Py 2", ["py"], False), ("python3", "Python 3", ["py"], True)
                keys = "id", "name", "extensions", "entry_point_required"
                return Reply([dict(zip(keys, row, strict=True)) for row in rows])
            case "POST", ["dj", "api", "contests", "7", "submissions"]:
                return self.submit(*request.multipart())
        assert (request.method, request.path) == ("GET", "/dj/api/contests/7/judgements")
        assert request.query == {"submission_id": "99"}
        stale = self.judgement("AC") | {"current": False}
        codes = {"accepted": "AC", "rejected": "WA", "compile error": "CE", "judge error": "JE"}
        pending = [[], [self.judgement(None), stale]]
        return self.progress(pending, lambda: [self.judgement(codes[self.scenario]), stale])

    def submit(self, fields, files):
        [(part, name, _, content)] = files
        assert part == "code[]" and re.fullmatch(r"\w[\w+.-]*\.py", name, re.ASCII)
        assert fields == {"problem": "hello", "language": self.language, "entry_point": name}
        if self.scenario == "rate limit":
            return Reply({"code": 429, "message": "Try again in 42 seconds."}, 429)
        return self.take(name, content, Reply({"id": "99", "time": "2026-01-01T00:00:00Z"}))

    def judgement(self, code):
        return {"id": "5", "submission_id": "99", "judgement_type_id": code, "max_run_time": 0.25}


class Cses(Server):
    name, site_path, problem_path = "cses", "/api", "/problemset/task/1193"
    language, scope, unconfirmed = "Python3/CPython3", "courses/problemset", 0

    def answer(self, request):
        if (request.method, request.path) == ("POST", "/api/login"):
            assert not request.body
            url = f"{self.origin}/authorize?token={SECRET}"
            return Reply({"X-Auth-Token": SECRET, "authentication_url": url})
        token = request.headers["X-Auth-Token"]
        if token != SECRET or self.scenario == "bad login":
            return Reply({"message": f"Invalid key {token}", "code": "invalid_api_key"}, 401)
        if (request.method, request.path) == ("GET", "/api/login"):
            self.unconfirmed -= 1
            if self.unconfirmed >= 0:
                return Reply({"message": "Not yet", "code": "pending_api_key"}, 401)
            return Reply({"id": 1, "username": USER})
        if (request.method, request.path) == ("POST", f"/api/{self.scope}/submissions"):
            assert request.query == {"task": "1193"}
            return self.submit(request.json)
        assert (request.method, request.path) == ("GET", f"/api/{self.scope}/submissions/77")
        assert request.query == {"poll": "true"}
        testing = {"test_progress": {"finished_tests": 1, "total_tests": 2}}
        return self.progress([self.submission("TESTING") | testing], self.result)

    def submit(self, body):
        assert body.keys() == {"language", "filename", "content"}
        assert body["language"] == {"name": "Python3", "option": self.language.split("/")[1]}
        if self.scenario == "rate limit":
            return Reply({"message": "Try again in 42 seconds.", "code": "client_error"}, 429)
        content = base64.b64decode(body["content"], validate=True)
        return self.take(body["filename"], content, Reply(self.submission("PENDING")))

    def submission(self, status):
        return {"id": 77, "status": status, "pending": status in ("PENDING", "TESTING")}

    def result(self):
        if self.scenario == "compile error":
            return self.submission("COMPILE ERROR") | {"compiler": COMPILER_SAYS}
        result = {"accepted": "ACCEPTED", "rejected": "WRONG ANSWER"}[self.scenario]
        tests = [{"number": 1, "verdict": result, "time": time} for time in (250, None)]
        return self.submission("READY") | {"result": result, "tests": tests}


class Aizu(Server):
    name, site_path, problem_path, language = "aizu", "", "/problems/ITP1_1_A", "Python3"
    listings, records_path = 0, f"/submission_records/users/{USER}/problems/ITP1_1_A"

    def answer(self, request):
        if (request.method, request.path) == ("POST", "/session"):
            assert request.json.keys() == {"id", "password"}
            if request.json != {"id": USER, "password": SECRET} or self.scenario == "bad login":
                return Reply([{"message": f"No such user: {request.json}"}], 400)
            return Reply({"id": USER}, headers={"Set-Cookie": COOKIE})
        assert request.headers["Cookie"] == COOKIE
        if (request.method, request.path) == ("POST", "/submissions"):
            return self.submit(request.json)
        if (request.method, request.path) == ("GET", self.records_path):
            self.listings += 1
            records = [{"token": "theirs", "judgeId": 1}, {"token": "t-42", "judgeId": 4242}]
            return Reply(records[: self.listings])
        if request.path.startswith("/submission_records/users/"):
            return Reply([], 404)
        assert (request.method, request.path) == ("GET", "/verdicts/4242")
        states = {"judge error": -1, "accepted": 4, "rejected": 1, "compile error": 0}
        return self.progress([{}, self.record(9)], lambda: self.record(states[self.scenario]))

    def submit(self, body):
        source = body.pop("sourceCode")
        assert body == {"problemId": "ITP1_1_A", "language": self.language}
        if self.scenario == "rate limit":
            return Reply("Try again in 42 seconds.", 429)
        return self.take(None, source.encode(), Reply({"token": "t-42"}))

    def record(self, status):
        return {"submissionRecord": {"status": status, "cpuTime": 25, "memory": 5120}}


ALL = Kattis, Domjudge, Cses, Aizu
