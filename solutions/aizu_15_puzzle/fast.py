"""15 Puzzle (Aizu ALDS1_13_C) by IDA* with additive pattern databases, built at start.

IDA* is a depth-first search for a solution of at most `bound` moves, repeated with a growing
bound. It abandons a branch once a lower estimate of the moves still needed exceeds the moves left.

The estimate: split the tiles into patterns, and for each pattern count the moves that its own
tiles need when all other tiles slide for free. No move is counted twice, so the counts add up.
A move changes one count, by exactly 1, so a database needs only one bit per move: closer, or not.
The board's mirror image gives a second estimate, and a branch has to satisfy both.

A database is a BFS over 16^5 states, run on big integers used as bitsets. The search is
exponential in how far the estimate falls short; within 45 moves, larger patterns would not pay.
"""

from __future__ import annotations

import sys

SIDE = 4
CELLS = range(SIDE * SIDE)
BLANK = 0
GOAL = [*CELLS[1:], BLANK]
NEIGHBOURS = [
    [cell for cell in CELLS if abs(at // SIDE - cell // SIDE) + abs(at % SIDE - cell % SIDE) == 1]
    for at in CELLS
]
MIRROR = [cell % SIDE * SIDE + cell // SIDE for cell in CELLS]  # in the main diagonal
# Tiles that end up close obstruct each other most; those around the blank decide the last moves.
PATTERNS = [[1, 2, 5, 6], [3, 4, 7], [9, 10, 13, 14], [8, 11, 12, 15]]
BIT = [1 << place for place in range(8)]


class Pattern:
    """The database for some tiles.

    A key says where those tiles are: their cells, read as the digits of a number in base 16.
    Bit `key` of closer[blank, cell] is set if sliding `cell` into `blank` lowers their count.
    """

    def __init__(self, tiles: list[int]) -> None:
        self.tiles = tiles
        self.weights = [16**digit for digit in range(len(tiles))]
        self.key_count: int = 16 ** len(tiles)
        self.closer = {
            move: keys.to_bytes(self.key_count // 8, "little")
            for move, keys in self.search_from_goal().items()
        }

    def cells_in(self, board: list[int]) -> list[int]:
        return [board.index(tile) for tile in self.tiles]

    def key(self, cells: list[int]) -> int:
        return sum(cell * weight for cell, weight in zip(cells, self.weights))

    def keys_with_tile_on(self, cell: int, weight: int) -> int:
        """The set of keys whose digit of this weight is `cell`."""
        keys, period = ((1 << weight) - 1) << cell * weight, weight * 16
        while period < self.key_count:
            keys |= keys << period
            period *= 2
        return keys

    def search_from_goal(self) -> dict[tuple[int, int], int]:
        """BFS on sets of keys, one per cell of the blank: a shift moves a tile in all at once."""
        tile_on = [{w: self.keys_with_tile_on(cell, w) for w in self.weights} for cell in CELLS]
        unseen = [(1 << self.key_count) - 1] * len(CELLS)
        for cell in CELLS:
            for keys in tile_on[cell].values():
                unseen[cell] &= ~keys  # the blank cannot share a cell with a tile
        closer = {(blank, cell): 0 for blank in CELLS for cell in NEIGHBOURS[blank]}
        frontier = [1 << self.key(self.cells_in(GOAL)) if tile == BLANK else 0 for tile in GOAL]
        while any(frontier):
            self.spread_blank(frontier, unseen)
            following = [0] * len(CELLS)
            for cell, blank in closer:
                reached = 0
                for weight, keys in tile_on[cell].items():
                    movable, step = frontier[blank] & keys, (blank - cell) * weight
                    reached |= movable << step if step > 0 else movable >> -step
                reached &= unseen[cell]
                following[cell] |= reached
                closer[cell, blank] |= reached  # undoing this move leads toward the goal
            frontier = following
        return closer

    def spread_blank(self, frontier: list[int], unseen: list[int]) -> None:
        """Add to the frontier whatever free moves reach, and mark all of it as seen."""
        for blank, keys in enumerate(frontier):
            unseen[blank] ^= keys
        queue = list(CELLS)
        while queue:
            blank = queue.pop(0)  # never longer than the board
            for cell in NEIGHBOURS[blank]:
                reached = frontier[blank] & unseen[cell]
                if reached:
                    frontier[cell] |= reached
                    unseen[cell] ^= reached
                    if cell not in queue:
                        queue.append(cell)

    def moves_needed(self, cells: list[int], blank: int) -> int:
        """The count for tiles standing on `cells`: follow moves that lower it until none does."""
        key = self.key(cells)
        region = [blank]
        for free in region:
            for cell in NEIGHBOURS[free]:
                if cell in cells:
                    if self.closer[free, cell][key >> 3] & BIT[key & 7]:
                        moved = [free if other == cell else other for other in cells]
                        return 1 + self.moves_needed(moved, cell)
                elif cell not in region:
                    region.append(cell)
        return 0


def mirror_tile(tile: int) -> int:
    """The name that a tile takes in the mirror, so that the goal is its own mirror image."""
    return GOAL[MIRROR[GOAL.index(tile)]]


def slide_table(patterns: list[Pattern]) -> dict[tuple[int, int, int], tuple[int, bytes, int]]:
    """For each (blank, cell, tile): the tile's pattern, its bits for that move, its key's step."""
    return {
        (blank, cell, tile): (index, closer, (blank - cell) * weight)
        for index, pattern in enumerate(patterns)
        for (blank, cell), closer in pattern.closer.items()
        for tile, weight in zip(pattern.tiles, pattern.weights)
    }


def fewest_moves(start: list[int]) -> int:
    board = bytearray(start)
    met: dict[bytes, int] = {}  # the most moves that were left on meeting each board
    patterns = [Pattern(tiles) for tiles in PATTERNS]
    table = slide_table(patterns)

    def slides_of(blank: int, cell: int) -> dict[int, tuple[int, bytes, int, int, bytes, int]]:
        return {
            tile: table[blank, cell, tile] + table[MIRROR[blank], MIRROR[cell], mirror_tile(tile)]
            for tile in GOAL[:-1]
        }

    def estimate(image: list[int]) -> int:
        return sum(p.moves_needed(p.cells_in(image), image.index(BLANK)) for p in patterns)

    exits = [[(cell, slides_of(blank, cell)) for cell in NEIGHBOURS[blank]] for blank in CELLS]
    mirrored = [mirror_tile(start[cell]) for cell in MIRROR]
    keys_1, keys_2 = ([p.key(p.cells_in(image)) for p in patterns] for image in (start, mirrored))

    def search(blank: int, previous: int, left: int, spare_1: int, spare_2: int) -> bool:
        """Look `left` moves ahead, of which `spare` may raise that estimate. Unrolled for speed."""
        if spare_1 and spare_2:  # other branches die too soon to be worth remembering
            board[blank] = BLANK
            snapshot = bytes(board)
            if met.get(snapshot, 0) >= left:
                return False  # an earlier visit got here at least as soon
            met[snapshot] = left
        elif not left:
            return True  # no estimate exceeds the moves left, so every tile is home
        for cell, slides in exits[blank]:
            if cell == previous:
                continue
            tile = board[cell]
            pattern_1, closer_1, step_1, pattern_2, closer_2, step_2 = slides[tile]
            key_1 = keys_1[pattern_1]
            after_1 = spare_1 if closer_1[key_1 >> 3] & BIT[key_1 & 7] else spare_1 - 1
            if after_1 < 0:
                continue
            key_2 = keys_2[pattern_2]
            after_2 = spare_2 if closer_2[key_2 >> 3] & BIT[key_2 & 7] else spare_2 - 1
            if after_2 < 0:
                continue
            board[blank] = tile
            keys_1[pattern_1], keys_2[pattern_2] = key_1 + step_1, key_2 + step_2
            if search(cell, blank, left - 1, after_1, after_2):
                return True
            board[cell] = tile
            keys_1[pattern_1], keys_2[pattern_2] = key_1, key_2
        return False

    first, second = estimate(start), estimate(mirrored)
    bound = max(first, second)
    # A move that raises an estimate costs two: itself, and one more to lower the estimate again.
    while not search(start.index(BLANK), -1, bound, (bound - first) // 2, (bound - second) // 2):
        bound += 2  # every solution has the same parity as the estimates
    return bound


def main() -> None:
    print(fewest_moves([int(token) for token in sys.stdin.read().split()]))


if __name__ == "__main__":
    main()
