"""Describe a sliding-puzzle answer for `popzero show`: draw.py INPUT OUTPUT."""

import colorsys
import json
import sys
from typing import Any

BLANK = "0"
DIRECTIONS = {(-1, 0): "up", (1, 0): "down", (0, -1): "left", (0, 1): "right"}
MOST_BYTES = 300_000  # of an answer; the longest right one has under 500

Places = dict[str, tuple[int, int]]  # where each tile is


def read_tokens(file: str) -> list[str]:
    with open(file, "rb") as stream:
        return stream.read(MOST_BYTES).decode("utf-8-sig", "replace").split()


def color(row: int, column: int, rows: int, columns: int) -> str:
    """By the tile's place in the goal, so that the solved board is a smooth sweep of colour."""
    hue = 0.13 - 0.42 * (row * columns + column) / (rows * columns - 1)
    return "#" + bytes(round(255 * x) for x in colorsys.hls_to_rgb(hue % 1, 0.74, 0.95)).hex()


def slide(start: Places, goal: Places, tiles: list[str]) -> dict[str, Any]:
    """The legal moves, and the first illegal one or else a caption."""
    moves: list[dict[str, Any]] = []
    places = start.copy()
    for number, tile in enumerate(tiles, 1):
        if tile == BLANK or tile not in places:
            caption = f"Move {number}: there is no tile {tile[:20]!a}"
            return {"moves": moves, "mistake": {"caption": caption, "at": places[BLANK]}}
        at, blank = places[tile], places[BLANK]
        if not (direction := DIRECTIONS.get((blank[0] - at[0], blank[1] - at[1]))):
            caption = f"Move {number}: tile {tile} is not next to the blank"
            return {"moves": moves, "mistake": {"caption": caption, "at": at}}
        places[tile], places[BLANK] = blank, at
        moves.append({"piece": tile, "path": [blank], "caption": f"tile {tile} slides {direction}"})
    outcome = "Solved in" if places == goal else "Not solved after"
    return {"moves": moves, "caption": f"{outcome} {len(moves):,} move{'s' * (len(moves) != 1)}"}


def main() -> None:
    given, answer = map(read_tokens, sys.argv[1:3])
    rows, columns, *numbers = map(int, given)
    size = rows * columns
    start, goal = (
        {str(tile): divmod(cell, columns) for cell, tile in enumerate(board)}
        for board in (numbers[:size], numbers[size:] or [*range(1, size), 0])
    )
    tiles = {
        tile: {"at": at, "color": color(*goal[tile], rows, columns), "label": tile, "shape": "tile"}
        for tile, at in start.items()
        if tile != BLANK
    }
    tray = {"grid": ["." * columns] * rows, "styles": {".": {"color": "#1e293b"}}}
    scene = {"format": 1, **tray, "pieces": tiles}
    if answer[:1] == ["Impossible"]:
        scene["caption"] = "Says that it cannot be solved"
    else:
        scene |= slide(start, goal, answer[1:])
    print(json.dumps(scene))


if __name__ == "__main__":
    main()
