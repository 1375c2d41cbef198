"""Lists of edges: making one in a given shape, and finding what is wrong with one."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from random import Random

from popzero.spec.expression import Impossible

Edge = tuple[int, int]

# The parent of each vertex but 0, in a tree of n vertices.
TREE_SHAPES: dict[str, Callable[[int, int], int]] = {
    "path": lambda vertex, n: vertex - 1,
    "star": lambda vertex, n: 0,
    "caterpillar": lambda vertex, n: vertex - 1 if 2 * vertex < n else vertex - (n + 1) // 2,
    "binary": lambda vertex, n: (vertex - 1) // 2,
}


def parents(n: int, shape: str, random: Random) -> list[int]:
    if shape in TREE_SHAPES:
        return [TREE_SHAPES[shape](vertex, n) for vertex in range(1, n)]
    return [random.randrange(vertex) for vertex in range(1, n)]


def edge_counts(n: int, rules: Collection[str]) -> tuple[int, float]:
    """The fewest and the most edges that n vertices can have."""
    if "tree" in rules:
        return n - 1, n - 1
    most = n * (n - 1) // (1 if _has_both_ways(rules) else 2)
    fewest = max(n - 1, 0) if "connected" in rules else 0
    if most and "multi" in rules:
        return fewest, math.inf
    return fewest, most


def make_edges(
    n: int, m: int, rules: Collection[str], shape: str, random: Random, is_shuffled: bool
) -> list[Edge]:
    """Vertices count from 0. A path that is not shuffled starts at 0, where a search begins."""
    fewest, most = edge_counts(n, rules)
    if n < 0 or not fewest <= m <= most:
        raise Impossible(f"such a graph cannot have {n} vertices and {m} edges")
    edges: list[Edge] = []
    if fewest or (shape in TREE_SHAPES and m >= n - 1):
        edges = [(parent, child) for child, parent in enumerate(parents(n, shape, random), 1)]
    edges += itertools.islice(_other_edges(n, m, edges, rules, random), m - len(edges))
    if not is_shuffled:
        return edges
    used = sorted({vertex for edge in edges for vertex in edge})
    labels = dict(zip(used, distinct_numbers(n, len(used), random), strict=True))
    edges = [(labels[u], labels[v]) for u, v in edges]
    random.shuffle(edges)
    if "ordered" in rules:
        return [(min(edge), max(edge)) for edge in edges]
    if "acyclic" in rules or _has_both_ways(rules):
        return edges
    return [(u, v) if random.random() < 0.5 else (v, u) for u, v in edges]


def distinct_numbers(limit: int, count: int, random: Random) -> list[int]:
    """From 0 up to but not including the limit, which may be too large for `sample`."""
    if limit < 2**62:
        return random.sample(range(limit), count)
    found: dict[int, None] = {}
    while len(found) < count:
        found[random.randrange(limit)] = None
    return list(found)


def _other_edges(
    n: int, m: int, edges: list[Edge], rules: Collection[str], random: Random
) -> Iterator[Edge]:
    both_ways, taken = _has_both_ways(rules), set(edges)
    if "multi" not in rules and 2 * m > edge_counts(n, rules)[1]:
        pairs = itertools.permutations if both_ways else itertools.combinations
        free = [(u, v) for u, v in pairs(range(n), 2) if (u, v) not in taken]
        yield from random.sample(free, m - len(edges))
    while True:
        u, v = random.randrange(n), random.randrange(n)
        edge = (u, v) if both_ways or u < v else (v, u)
        if u != v and ("multi" in rules or edge not in taken):
            taken.add(edge)
            yield edge


def _has_both_ways(rules: Collection[str]) -> bool:
    return "directed" in rules and not {"acyclic", "ordered", "tree"}.intersection(rules)


def fault_in(edges: Sequence[Edge], n: int, rules: Collection[str]) -> tuple[int, str] | None:
    """The index of the first bad edge, and why. A fault of the whole graph has the last index."""
    groups, seen, joins = DisjointSets(), set(), 0
    is_simple = "multi" not in rules and ("graph" in rules or "tree" in rules)
    for index, (u, v) in enumerate(edges):
        edge = (u, v) if u < v or "directed" in rules else (v, u)
        is_new = groups.join(u, v)
        if is_new:
            joins += 1
        if u == v and ("graph" in rules or "tree" in rules):
            return index, f"the edge joins {u} to itself, which a graph or a tree does not allow"
        if "tree" in rules and not is_new:
            return index, f"the edge {u} {v} closes a cycle, so this is not a tree"
        if is_simple and edge in seen:
            return index, f"the edge {u} {v} is repeated; a graph needs the rule multi for that"
        if "ordered" in rules and u > v:
            return index, f"the edge {u} {v} is not ordered: its smaller vertex must be first"
        seen.add(edge)
    if ("tree" in rules or "connected" in rules) and joins < n - 1:
        return len(edges) - 1, f"the {'tree' if 'tree' in rules else 'graph'} is not connected"
    if "acyclic" in rules and _has_cycle(edges):
        return len(edges) - 1, "the graph has a cycle, but must be acyclic"
    return None


def _has_cycle(edges: Sequence[Edge]) -> bool:
    """Kahn's algorithm removes every edge of an acyclic graph."""
    targets, waiting = defaultdict(list), Counter(v for _, v in edges)
    for u, v in edges:
        targets[u].append(v)
    free = [u for u in targets if not waiting[u]]
    for u in free:
        for v in targets[u]:
            waiting[v] -= 1
            if not waiting[v]:
                free.append(v)
    return any(waiting.values())


class DisjointSets:
    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def find(self, item: int) -> int:
        while (parent := self._parent.get(item, item)) != item:
            self._parent[item] = self._parent.get(parent, parent)
            item = parent
        return item

    def join(self, first: int, second: int) -> bool:
        """The root of `first` becomes the root of both. False if they were already joined."""
        first, second = self.find(first), self.find(second)
        self._parent[second] = first
        return first != second
