"""Whether the rows of a sample are the edges of a graph, and what kind of graph it is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from popzero.spec.graphs import Edge, fault_in
from popzero.spec.guess.columns import Piece

_SURE_EDGES = 6


class Graph(NamedTuple):
    vertices: int
    edges: Sequence[Edge]


def first_vertex(graphs: Sequence[Graph]) -> int | None:
    """0 or 1, or None if these are not graphs."""
    first = min((end for graph in graphs for edge in graph.edges for end in edge), default=None)
    first = None if first is None else min(first, 1)
    if first is None or first < 0 or sum(len(graph.edges) for graph in graphs) < 2:
        return None
    are_edges = all(u != v and max(u, v) < n + first for n, edges in graphs for u, v in edges)
    reaches_the_last = any(2 * max(edge) > n for n, edges in graphs for edge in edges)
    return first if are_edges and reaches_the_last else None


def have(graphs: Sequence[Graph], *rules: str) -> bool:
    return not any(fault_in(edges, n, rules) for n, edges in graphs)


def graph_rules(graphs: Sequence[Graph], vertices: str, has_tree_count: bool) -> Iterator[Piece]:
    is_tree = has_tree_count and have(graphs, "tree")
    yield Piece(f" {'tree' if is_tree else 'graph'}({vertices})?")
    if not have(graphs, "graph"):
        yield Piece(" directed?" if have(graphs, "graph", "directed") else " directed? multi?")
    if not is_tree and have(graphs, "connected"):
        is_sure = sum(n > 3 for n, _ in graphs) >= 4
        yield Piece(" connected?", None if is_sure else "", "a graph that is not connected")
    is_sure = sum(len(edges) for _, edges in graphs) >= _SURE_EDGES
    if have(graphs, "ordered"):
        yield Piece(" ordered?", None if is_sure else "", "an edge whose larger vertex is first")
    elif not is_tree and have(graphs, "acyclic") and any(len(edges) >= n for n, edges in graphs):
        yield Piece(" acyclic?", "", "a directed cycle")
