"""Bugs of the usual kinds, planted in correct solutions, must be found and shrunk.

No generator here prints a small input, so it is shrinking with no spec that is tested.
"""

import subprocess
import sys
import textwrap

import pytest

START = "import random, sys\nrandom.seed(sys.argv[1])\nn = 6 + min(int(sys.argv[2]), 20)\n"

ARRAYS = {
    "generate.py": """
        print(n)
        print(*(random.randint(-10**9, 10**9) // random.choice([1, 10**9]) for _ in range(n)))
    """,
    "validate.py": """
        [n], values = [list(map(int, line.split())) for line in sys.stdin]
        assert len(values) == n >= 1 and all(abs(value) <= 10**9 for value in values)
    """,
    # The best sum of a non-empty slice, and the length of the longest rising subsequence.
    "brute.py": """
        n, *a = map(int, sys.stdin.read().split())
        print(max(sum(a[i:j]) for j in range(n + 1) for i in range(j)))
        ending = []
        for j in range(n):
            ending.append(1 + max((ending[i] for i in range(j) if a[i] < a[j]), default=0))
        print(max(ending))
    """,
    "good.py": """
        import bisect
        n, *a = map(int, sys.stdin.read().split())
        best, here, tails = a[0], 0, []
        for x in a:
            here = max(here, 0) + x
            best = max(best, here)
            at = bisect.bisect_left(tails, x)
            tails[at : at + 1] = [x]
        print(best)
        print(len(tails))
    """,
}
STRINGS = {
    "generate.py": """
        print(n // 2)
        for _ in range(n // 2):
            word = "".join(random.choices("abc", k=random.randint(4, n)))
            print(len(word))
            print(word)
    """,
    "validate.py": """
        tests, *lines = sys.stdin.read().splitlines()
        assert len(lines) == 2 * int(tests) > 0
        for length, word in zip(lines[::2], lines[1::2]):
            assert len(word) == int(length) and word.isalpha()
    """,
    # For each word, its longest palindrome and how often "aa" occurs in it.
    "brute.py": """
        for s in sys.stdin.read().split()[2::2]:
            parts = [s[i:j] for j in range(len(s) + 1) for i in range(j)]
            print(max(len(p) for p in parts if p == p[::-1]), parts.count("aa"))
    """,
    "good.py": """
        best = 0
        for s in sys.stdin.read().split()[2::2]:
            best = 1
            for centre in range(0, 2 * len(s) - 1, 1):
                i, j = centre // 2, (centre + 1) // 2
                while i >= 0 and j < len(s) and s[i] == s[j]:
                    best, i, j = max(best, j - i + 1), i - 1, j + 1
            print(best, sum(x == y == "a" for x, y in zip(s, s[1:])))
    """,
}
GRAPHS = {
    "generate.py": """
        m = random.randint(n, 2 * n)
        print(n, m)
        for _ in range(m):
            print(*random.sample(range(1, n + 1), 2), random.randint(1, 100))
    """,
    "validate.py": """
        (n, m), *edges = [list(map(int, line.split())) for line in sys.stdin]
        assert n >= 2 and len(edges) == m
        assert all(1 <= u <= n and 1 <= v <= n and u != v and 1 <= w <= 100 for u, v, w in edges)
    """,
    # The distance from 1 to n in an undirected graph, or -1.
    "brute.py": """
        (n, m), *edges = [list(map(int, line.split())) for line in sys.stdin]
        d = [0, 0] + [10**9] * (n - 1)
        for u, v, w in edges * n:
            d[u], d[v] = min(d[u], d[v] + w), min(d[v], d[u] + w)
        print(d[n] if d[n] < 10**9 else -1)
    """,
    "good.py": """
        from heapq import heappop, heappush
        (n, m), *edges = [list(map(int, line.split())) for line in sys.stdin]
        near = [[] for _ in range(n + 1)]
        for u, v, w in edges:
            near[u].append((v, w))
            near[v].append((u, w))
        done, heap = {}, [(0, 1)]
        while heap:
            d, u = heappop(heap)
            if u not in done:
                done[u] = d
                for v, w in near[u]:
                    heappush(heap, (d + w, v))
        print(done.get(n, -1))
    """,
}
PROBLEMS = {"arrays": ARRAYS, "strings": STRINGS, "graphs": GRAPHS}

# The problem, the right code, the wrong code, the verdict, and the most tokens worth keeping.
BUGS = {
    "overflow": ("arrays", "print(best)", "print((best + 2**30) % 2**31 - 2**30)", "WA", 4),
    "ties_rise": ("arrays", "bisect_left", "bisect_right", "WA", 3),
    "never_restarts": ("arrays", "max(here, 0) + x", "here + x", "WA", 3),
    "even_palindromes": ("strings", "- 1, 1)", "- 1, 2)", "WA", 3),
    "state_is_kept": ("strings", "best = 1", "best = max(best, 1)", "WA", 5),
    "overlaps": (
        "strings",
        'sum(x == y == "a" for x, y in zip(s, s[1:]))',
        's.count("aa")',
        "WA",
        3,
    ),
    "off_the_end": ("strings", "j < len(s)", "j <= len(s)", "RE", 3),
    "one_way": ("graphs", "near[v].append((u, w))", "pass", "WA", 5),
    "unreachable": ("graphs", "done.get(n, -1)", "done[n]", "RE", 2),
    "plain_queue": ("graphs", "heappush(heap, (d + w, v))", "heap.insert(0, (d + w, v))", "WA", 11),
}


def plant(project, problem, right="", wrong=""):
    sources = {name: textwrap.dedent(text) for name, text in PROBLEMS[problem].items()}
    assert right in sources["good.py"]
    sources["a.py"] = sources.pop("good.py").replace(right, wrong)
    project.write({name: "import sys\n" + text for name, text in sources.items()})
    project.write({"generate.py": START + sources["generate.py"]})
    jury = "--against", "brute.py", "--generator", "generate.py", "--validator", "validate.py"
    return "stress", "a.py", *jury, "--seed", 1, "-j", 1, "--json"


def by_hand(project, program, input):
    command = [sys.executable, "-S", project.root / program]
    return subprocess.run(command, input=input, capture_output=True, text=True)


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_found_and_shrunk(bug, project):
    problem, right, wrong, verdict, most_tokens = BUGS[bug]
    finished = project.popzero(*plant(project, problem, right, wrong))
    found = finished.json
    assert (finished.status, found["verdict"], found["flaky"]) == (1, verdict, False)
    assert len(found["input"].split()) <= most_tokens, found["input"]
    assert len(found["input"].splitlines()) <= 5
    assert by_hand(project, "validate.py", found["input"]).returncode == 0
    assert by_hand(project, "brute.py", found["input"]).stdout == found["expected"]
    assert by_hand(project, "a.py", found["input"]).stdout == found["output"] != found["expected"]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_correct_solution_raises_no_alarm(problem, project):
    finished = project.popzero(*plant(project, problem), "--runs", 40)
    assert (finished.status, finished.json["found"], finished.json["runs"]) == (0, False, 40)
