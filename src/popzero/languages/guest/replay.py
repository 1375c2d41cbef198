"""replay.py JUDGE SOLUTION LOG: say the judge's side of a sample dialogue, and log what is heard.

A line is held back until the solution has said what surely came before it. A sample seldom shows
the whole order, so any other line is sent early. Once the solution departs from the sample, all
the rest is sent.
"""

from __future__ import annotations

import os
import re
import sys


def turns_of(path: str) -> list[list[bytes]]:
    """The groups of lines that blank lines set apart."""
    with open(path, "rb") as file:
        turns = re.split(rb"\n\s*\n", file.read().strip())
    return [turn.splitlines() for turn in turns if turn]


def lines_to_wait_for(judge: list[list[bytes]], solution: list[list[bytes]]) -> list[int]:
    """For each of the judge's lines, how many of the solution's come before it."""
    waits: list[int] = []
    if len(solution) > 1 and len(judge) - len(solution) in (0, 1):
        for index, turn in enumerate(judge):
            waits += [sum(map(len, solution[:index]))] * len(turn)
        return waits
    waits = [0] * sum(map(len, judge))
    said = [line for turn in solution for line in turn]
    queries = [count for count, line in enumerate(said, 1) if line.startswith(b"?")]
    if not queries and len(said) > 1 and not said[0].startswith(b"!"):
        queries = [1]
    # Each query has a reply, so the last reply follows the last query, and so on backwards.
    for back, count in enumerate(reversed(queries), 1):
        if back <= len(waits):
            waits[-back] = count
    return waits


def main(judge_path: str, solution_path: str, log_path: str) -> None:
    judge, solution = turns_of(judge_path), turns_of(solution_path)
    expected = [line.split() for turn in solution for line in turn]
    heard, is_as_in_the_sample = 0, True
    incoming = filter(bytes.strip, sys.stdin.buffer)
    with open(log_path, "wb", buffering=0) as log:
        lines = [line for turn in judge for line in turn]
        for line, wait in zip(lines, lines_to_wait_for(judge, solution)):
            while is_as_in_the_sample and heard < wait:
                query = next(incoming, b"")
                log.write(query)
                is_as_in_the_sample = query.split() == expected[heard]
                heard += 1
            sys.stdout.buffer.write(line + b"\n")
            sys.stdout.buffer.flush()
        os.close(1)
        log.writelines(incoming)


if __name__ == "__main__":
    main(*sys.argv[1:])
