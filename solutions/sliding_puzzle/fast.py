"""Sliding puzzle by IDA* with additive pattern databases, built at start.

IDA* is a depth-first search for a solution of at most `bound` moves, repeated with a growing
bound. It abandons a branch once a lower estimate of the moves still needed exceeds the moves left.

The estimate: split the tiles into patterns, and for each pattern count the moves that its own
tiles need when all other tiles slide for free. No move is counted twice, so the counts add up.
A move changes one count, by exactly 1, so a database needs only one bit per move: closer, or not.
The puzzle's mirror image gives a second estimate, and a branch has to satisfy both.

With n cells and k tiles to a pattern, a database is a BFS over n^(k+1) states, run on big integers
used as bitsets. The search is exponential in how far the estimate falls short, so it starts with
small patterns and pays for larger ones only when it runs long.
"""

from __future__ import annotations

import sys

BLANK = 0
BIT = [1 << place for place in range(8)]
# For each size of pattern, how many boards the search must have met before building it pays off.
WORTH_BUILDING = {3: 0, 4: 1_500, 5: 35_000}
MAX_REMEMBERED = 600_000  # about 65 MiB


class Pattern:
    """The database for the tiles whose goal cells are `homes`.

    A key says where those tiles are: their cells, read as the digits of a number in base n.
    Bit `key` of closer[blank, cell] is set if sliding `cell` into `blank` lowers their count.
    """

    def __init__(self, neighbours: list[list[int]], homes: list[int], blank_home: int) -> None:
        self.neighbours = neighbours
        self.homes = homes
        self.weights = [len(neighbours) ** digit for digit in range(len(homes))]
        self.key_count: int = len(neighbours) ** len(homes)
        self.closer = {
            move: keys.to_bytes(self.key_count // 8 + 1, "little")
            for move, keys in self.search_from_goal(blank_home).items()
        }

    def key(self, cells: list[int]) -> int:
        return sum(cell * weight for cell, weight in zip(cells, self.weights))

    def keys_with_tile_on(self, cell: int, weight: int) -> int:
        """The set of keys whose digit of this weight is `cell`."""
        keys, period = ((1 << weight) - 1) << cell * weight, weight * len(self.neighbours)
        while period < self.key_count:
            keys |= keys << period
            period *= 2
        return keys & ((1 << self.key_count) - 1)

    def search_from_goal(self, blank_home: int) -> dict[tuple[int, int], int]:
        """BFS on sets of keys, one per cell of the blank: a shift moves a tile in all at once."""
        cells = range(len(self.neighbours))
        tile_on = [{w: self.keys_with_tile_on(cell, w) for w in self.weights} for cell in cells]
        unseen = [(1 << self.key_count) - 1] * len(cells)
        for cell in cells:
            for keys in tile_on[cell].values():
                unseen[cell] &= ~keys  # the blank cannot share a cell with a tile
        closer = {(blank, cell): 0 for blank in cells for cell in self.neighbours[blank]}
        frontier = [1 << self.key(self.homes) if cell == blank_home else 0 for cell in cells]
        while any(frontier):
            self.spread_blank(frontier, unseen)
            following = [0] * len(cells)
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
        queue = list(range(len(frontier)))
        while queue:
            blank = queue.pop(0)  # never longer than the board
            for cell in self.neighbours[blank]:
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
            for cell in self.neighbours[free]:
                if cell in cells:
                    if self.closer[free, cell][key >> 3] & BIT[key & 7]:
                        moved = [free if other == cell else other for other in cells]
                        return 1 + self.moves_needed(moved, cell)
                elif cell not in region:
                    region.append(cell)
        return 0


def build_patterns(rows: int, columns: int, blank_home: int, size: int) -> list[Pattern]:
    """Cut the goal into compact patterns, since tiles that end up close obstruct each other most.

    The first one surrounds the blank, so that it knows how the last moves must go.
    """

    def remoteness(cell: int) -> tuple[int, int]:
        from_blank = distance(cell, blank_home, columns)
        return from_blank + sum(distance(cell, home, columns) for home in homes), from_blank

    neighbours = neighbour_table(rows, columns)
    remaining = [cell for cell in range(rows * columns) if cell != blank_home]
    patterns: list[Pattern] = []
    while remaining:
        homes = [] if patterns else neighbours[blank_home][:size]
        remaining = [cell for cell in remaining if cell not in homes]
        while remaining and len(homes) < size:
            homes.append(min(remaining, key=remoteness))
            remaining.remove(homes[-1])
        patterns.append(Pattern(neighbours, homes, blank_home))
    return patterns


class Estimate:
    """A set of patterns applied to the puzzle, which sees each cell as cell `view[cell]`.

    slides[blank, cell][tile] holds the tile's pattern, its bits for that move, and its key's step.
    """

    def __init__(self, patterns: list[Pattern], view: list[int], start: bytes, goal: bytes) -> None:
        self.at_start = 0
        self.keys: list[int] = []
        self.slides: dict[tuple[int, int], dict[int, tuple[int, bytes, int]]] = {}
        for index, pattern in enumerate(patterns):
            tiles = [goal[view.index(home)] for home in pattern.homes]
            cells = [view[start.index(tile)] for tile in tiles]
            self.at_start += pattern.moves_needed(cells, view[start.index(BLANK)])
            self.keys.append(pattern.key(cells))
            for (blank, cell), closer in pattern.closer.items():
                slides = self.slides.setdefault((view.index(blank), view.index(cell)), {})
                for tile, weight in zip(tiles, pattern.weights):
                    slides[tile] = index, closer, (blank - cell) * weight


def build_estimates(columns: int, start: bytes, goal: bytes, size: int) -> list[Estimate]:
    """One estimate for the puzzle, and one for its mirror image in the main diagonal."""
    rows, blank_home = len(goal) // columns, goal.index(BLANK)
    plain = list(range(len(goal)))
    mirror = [cell % columns * rows + cell // columns for cell in plain]
    patterns = mirror_patterns = build_patterns(rows, columns, blank_home, size)
    if (columns, mirror[blank_home]) != (rows, blank_home):
        mirror_patterns = build_patterns(columns, rows, mirror[blank_home], size)
    return [Estimate(patterns, plain, start, goal), Estimate(mirror_patterns, mirror, start, goal)]


def solve(columns: int, start: bytes, goal: bytes) -> list[int] | None:
    """The tiles to slide in a shortest solution, or None if there is none."""
    if not is_solvable(columns, start, goal):
        return None
    met: dict[bytes, int] = {}
    size = bound = 0
    while True:
        best_size = max(size for size, boards in WORTH_BUILDING.items() if len(met) >= boards)
        if size != best_size:
            size = best_size
            first, second = build_estimates(columns, start, goal, size)
        bound = max(bound, first.at_start, second.at_start)
        tiles = search_within(bound, columns, start, first, second, met)
        if tiles is not None:
            return tiles
        bound += 2  # every solution has the same parity as the estimates


def search_within(
    bound: int, columns: int, start: bytes, first: Estimate, second: Estimate, met: dict[bytes, int]
) -> list[int] | None:
    """One round of IDA*. `met` holds the most moves that were left on meeting each board."""
    board, keys_1, keys_2 = bytearray(start), first.keys, second.keys
    # For each cell of the blank: the cells beside it, each with both estimates' slides end to end.
    exits: list[list[tuple[int, dict[int, tuple[int, bytes, int, int, bytes, int]]]]] = [
        [] for _ in start
    ]
    for (blank, cell), slides in first.slides.items():
        mirrored = second.slides[blank, cell]
        exits[blank].append((cell, {tile: slides[tile] + mirrored[tile] for tile in slides}))
    tiles = []

    def search(blank: int, previous: int, left: int, spare_1: int, spare_2: int) -> bool:
        """Look `left` moves ahead, of which `spare` may raise that estimate. Unrolled for speed."""
        if spare_1 and spare_2:  # other branches die too soon to be worth remembering
            board[blank] = BLANK
            snapshot = bytes(board)
            if met.get(snapshot, 0) >= left:
                return False  # an earlier visit got here at least as soon
            if len(met) < MAX_REMEMBERED:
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
                tiles.append(tile)
                return True
            board[cell] = tile
            keys_1[pattern_1], keys_2[pattern_2] = key_1, key_2
        return False

    # A move that raises an estimate costs two: itself, and one more to lower the estimate again.
    spares = (bound - first.at_start) // 2, (bound - second.at_start) // 2
    return tiles[::-1] if search(start.index(BLANK), -1, bound, *spares) else None


def is_solvable(columns: int, start: bytes, goal: bytes) -> bool:
    """A move swaps two cells and takes the blank one step, so swaps and steps agree in parity."""
    homes = [goal.index(tile) for tile in start]
    inversions = sum(earlier > home for cell, home in enumerate(homes) for earlier in homes[:cell])
    return inversions % 2 == distance(start.index(BLANK), goal.index(BLANK), columns) % 2


def neighbour_table(rows: int, columns: int) -> list[list[int]]:
    """For each cell, numbered in reading order, the cells that touch it."""
    cells = range(rows * columns)
    return [[other for other in cells if distance(cell, other, columns) == 1] for cell in cells]


def distance(cell: int, other: int, columns: int) -> int:
    return abs(cell // columns - other // columns) + abs(cell % columns - other % columns)


def read_puzzle() -> tuple[int, bytes, bytes]:
    """The number of columns, the start and the goal. A board lists its tiles in reading order."""
    rows, columns, *tiles = map(int, sys.stdin.read().split())
    size = rows * columns
    return columns, bytes(tiles[:size]), bytes(tiles[size:] or [*range(1, size), BLANK])


def main() -> None:
    tiles = solve(*read_puzzle())
    if tiles is None:
        print("Impossible")
    else:
        print(len(tiles))
        print(*tiles)


if __name__ == "__main__":
    main()
