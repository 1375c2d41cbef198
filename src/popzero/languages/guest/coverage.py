"""coverage.py FILE: run FILE, and write to the file "coverage" how often each step was taken.

A step goes from one line of FILE to another. This runs in the solution's interpreter, which may be
as old as 3.8.
"""

import os
import sys

_MOST_STEPS = 20_000  # tracing is slow, and a long run shows little that is new

counts: "dict[int, int]" = {}
last_line = steps = 0


def note_line(frame, event, _):  # type: ignore[no-untyped-def]
    global last_line, steps
    if event == "line":
        step = last_line << 16 | frame.f_lineno
        counts[step] = counts.get(step, 0) + 1
        last_line, steps = frame.f_lineno, steps + 1
        if steps > _MOST_STEPS:
            raise SystemExit
    return note_line


def run(path: str) -> None:
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    sys.argv = [path]
    sys.path.append(os.path.dirname(path))
    sys.settrace(lambda frame, *_: note_line if frame.f_code.co_filename == path else None)
    with open("coverage", "w") as report:
        try:
            exec(code, {"__name__": "__main__"})
        finally:
            sys.settrace(None)
            report.writelines(f"{step} {count}\n" for step, count in counts.items())


if __name__ == "__main__":
    run(sys.argv[1])
