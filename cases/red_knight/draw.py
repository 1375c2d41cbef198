"""Describe a Red Knight answer for `popzero show`: draw.py INPUT OUTPUT."""

import json
import sys
from typing import Any

MOVES = {"UL": (-2, -1), "UR": (-2, 1), "R": (0, 2), "LR": (2, 1), "LL": (2, -1), "L": (0, -2)}
MOST_BYTES = 300_000  # of an answer; the longest right one has under 5,000
# fmt: off
HORSE = [
    (.22, .90), (.80, .90), (.80, .82), (.75, .79), (.78, .64), (.78, .50), (.75, .37),
    (.68, .26), (.59, .19), (.51, .17), (.45, .08), (.41, .18), (.34, .24), (.29, .34),
    (.16, .51), (.17, .58), (.24, .62), (.30, .59), (.35, .54), (.43, .52), (.49, .47),
    (.47, .56), (.37, .65), (.30, .73), (.28, .79), (.22, .82),
]
# fmt: on


def read_tokens(file: str) -> list[str]:
    with open(file, "rb") as stream:
        return stream.read(MOST_BYTES).decode("utf-8-sig", "replace").split()


def hop(n: int, start: list[int], end: list[int], names: list[str]) -> dict[str, Any]:
    """The legal moves, and the first illegal one or else a caption."""
    moves: list[dict[str, Any]] = []
    at = start
    for number, name in enumerate(names, 1):
        if name not in MOVES:
            caption = f"Move {number}: {name[:20]!a} is not a move"
            return {"moves": moves, "mistake": {"caption": caption, "at": at}}
        at = [at[0] + MOVES[name][0], at[1] + MOVES[name][1]]
        if not (0 <= at[0] < n and 0 <= at[1] < n):
            caption = f"Move {number}: {name} leaves the board"
            return {"moves": moves, "mistake": {"caption": caption, "at": at, "piece": "knight"}}
        moves.append({"piece": "knight", "path": [at], "caption": name})
    outcome = "Reaches the target in" if at == end else "Is not on the target after"
    listed = f": {' '.join(names)}" if 0 < len(names) <= 12 else ""
    count = f"{len(moves):,} move{'s' * (len(moves) != 1)}"
    return {"moves": moves, "caption": f"{outcome} {count}{listed}"}


def main() -> None:
    given, answer = map(read_tokens, sys.argv[1:3])
    n, *places = map(int, given)
    start, end = places[:2], places[2:]
    squares = ".:" * n
    knight = {"color": "#e11d48", "label": "N", "shape": HORSE, "hop": True}
    scene = {
        "format": 1,
        "grid": [squares[row % 2 :][:n] for row in range(n)],
        "styles": {".": {"color": "#f1f5f9"}, ":": {"color": "#c3cede"}},
        "pieces": {
            "target": {"at": end, "color": "#16a34a", "label": "T", "shape": "ring"},
            "knight": {"at": start, "trail": ["#f59e0b", "#f43f5e"], **knight},
        },
    }
    if answer[:1] == ["Impossible"]:
        scene["caption"] = "Says that the target cannot be reached"
    else:
        scene |= hop(n, start, end, answer[1:])
    print(json.dumps(scene))


if __name__ == "__main__":
    main()
