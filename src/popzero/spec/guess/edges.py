"""Whether the rows of a sample are the edges of a graph, and what kind of graph it is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from popzero.spec.graphs import Edge, fault_in
from popzero.spec.guess.columns import GuessedRule

_SURE_EDGES = 6


class Graph(NamedTuple):
    vertices: int
    edges: Sequence[Edge]


def first_vertex(graphs: Sequence[Graph]) -> int | None:
    """0 or 1, or None if these are not graphs."""
    ends = [min(edge) for graph in graphs for edge in graph.edges]
    if len(ends) < 2 or min(ends) < 0:
        return None
    first = min(*ends, 1)
    are_edges = all(u != v and max(u, v) < n + first for n, edges in graphs for u, v in edges)
    reaches_the_last = any(2 * max(edge) > n for n, edges in graphs for edge in edges)
    return first if are_edges and reaches_the_last else None


def have(graphs: Sequence[Graph], *rules: str) -> bool:
    return not any(fault_in(edges, n, rules) for n, edges in graphs)


def graph_rules(graphs: Sequence[Graph], has_tree_count: bool) -> Iterator[GuessedRule]:
    is_tree = has_tree_count and have(graphs, "tree")
    if is_tree:
        yield GuessedRule("tree", "edges that are not a tree", is_likely_real=True)
    else:
        yield GuessedRule("graph", "a loop or a repeated edge", is_likely_real=True)
    if not have(graphs, "graph"):
        yield GuessedRule("directed")
        if not have(graphs, "graph", "directed"):
            yield GuessedRule("multi")
    if not is_tree and have(graphs, "connected"):
        is_sure = sum(n > 3 for n, _ in graphs) >= 4
        yield GuessedRule("connected", "a graph that is not connected", is_sure)
    if have(graphs, "ordered"):
        is_sure = sum(len(edges) for _, edges in graphs) >= _SURE_EDGES
        yield GuessedRule("ordered", "an edge whose larger vertex is first", is_sure)
    elif not is_tree and have(graphs, "acyclic") and any(len(edges) >= n for n, edges in graphs):
        yield GuessedRule("acyclic", "a directed cycle")
