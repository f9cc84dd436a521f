"""Find the rows that a solution violates.

A solution says how far each edge is broken: cut if it is positive, joined if it is negative. A row
is a set of edges of which at least one must be: a negative edge with a positive path between its
ends, or a positive path between two nodes that disagree.
"""

import numpy as np
from scipy.sparse import csr_matrix, vstack
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints, expand_ranges, is_run_start
from .graph import Graph

_MIN_VIOLATION = 1e-4
# Added to each edge's length, so that of two equally violated paths the shorter wins.
_HOP = 1e-7
_TRIANGLES_PER_EDGE = 3
# These bound a round's memory and time on a dense graph. What they skip, a later round finds.
_MAX_TRIANGLES = 1_000_000
_MAX_PATHS = 5_000
_SOURCES_AT_ONCE = 256


class Separator:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._negative = np.flatnonzero(graph.weights < 0)
        self._positive = positive = np.flatnonzero(graph.weights > 0)
        # Each positive edge is an arc in both directions, and arcs are sorted by tail.
        tails = np.concatenate((graph.earlier[positive], graph.later[positive]))
        heads = np.concatenate((graph.later[positive], graph.earlier[positive]))
        keys = tails * graph.size + heads
        order = np.argsort(keys)
        self._arc_keys, self._arc_heads = keys[order], heads[order]
        self._arc_edges = np.tile(positive, 2)[order]
        self._first_arcs = np.searchsorted(tails[order], np.arange(graph.size + 1))
        self._triangles = self._list_triangles()
        parts = graph.linked_by(graph.weights > 0)
        self._contested_codes = [row for row in graph.codes if _is_contested(row, parts)]

    def violated_rows(self, broken: Floats) -> csr_matrix:
        """A matrix with a column for each edge. It has no rows only if `broken` is feasible."""
        triangles = self._violated_triangles(broken)
        rows = [self._matrix(np.repeat(np.arange(len(triangles)), 3), triangles.ravel())]
        lengths = csr_matrix(
            (broken[self._arc_edges] + _HOP, self._arc_heads, self._first_arcs),
            shape=(self._graph.size,) * 2,
        )
        unexplained = broken < 1 - _MIN_VIOLATION
        unexplained[triangles[:, 0]] = False
        rows += self._violated_cycles(broken, lengths, self._negative[unexplained[self._negative]])
        rows += [self._disagreeing_paths(broken, lengths, row) for row in self._contested_codes]
        return vstack(rows, format="csr")

    def _list_triangles(self) -> Ints:
        """Rows of a negative edge and two positive ones, sorted by the negative edge."""
        graph, negative = self._graph, self._negative
        degrees = np.diff(self._first_arcs)
        ones, others = graph.earlier[negative], graph.later[negative]
        near = np.where(degrees[ones] <= degrees[others], ones, others)
        far = ones + others - near
        tried = np.minimum(degrees[near], _MAX_TRIANGLES // max(len(negative), 1))
        owners, arcs = expand_ranges(self._first_arcs[near], self._first_arcs[near] + tried)
        keys = far[owners] * graph.size + self._arc_heads[arcs]
        closing = np.minimum(np.searchsorted(self._arc_keys, keys), len(self._arc_keys) - 1)
        found = self._arc_keys[closing] == keys
        return np.column_stack(
            (negative[owners[found]], self._arc_edges[arcs[found]], self._arc_edges[closing[found]])
        )

    def _violated_triangles(self, broken: Floats) -> Ints:
        totals = broken[self._triangles].sum(axis=1)
        violated = np.flatnonzero(totals < 1 - _MIN_VIOLATION)
        triangles = self._triangles[violated]
        # The heaviest paths are the dearest to cut, so their rows raise the bound most.
        strengths = self._graph.weights[triangles[:, 1:]].min(axis=1)
        triangles = triangles[np.lexsort((-strengths, totals[violated], triangles[:, 0]))]
        ranks = np.arange(len(triangles)) - np.searchsorted(triangles[:, 0], triangles[:, 0])
        return triangles[ranks < _TRIANGLES_PER_EDGE]

    def _violated_cycles(
        self, broken: Floats, lengths: csr_matrix, edges: Ints
    ) -> list[csr_matrix]:
        """For each of these negative edges, its shortest positive path if that is too short."""
        graph = self._graph
        reach = graph.linked_by((graph.weights > 0) & (broken < 1 - _MIN_VIOLATION))
        edges = edges[reach[graph.earlier[edges]] == reach[graph.later[edges]]]
        sources, source_numbers = np.unique(graph.later[edges], return_inverse=True)
        rows, room = [], _MAX_PATHS
        for first in range(0, len(sources), _SOURCES_AT_ONCE):
            batch = slice(*np.searchsorted(source_numbers, (first, first + _SOURCES_AT_ONCE)))
            distances, previous = dijkstra(
                lengths,
                indices=sources[first : first + _SOURCES_AT_ONCE],
                return_predecessors=True,
                limit=1,
            )
            trees, ends = source_numbers[batch] - first, graph.earlier[edges[batch]]
            totals = distances[trees, ends] + broken[edges[batch]]
            short = np.flatnonzero(totals < 1 - _MIN_VIOLATION)[:room]
            paths, steps = self._walk_back(previous, trees[short], ends[short])
            rows.append(self._closed_paths(paths, steps, edges[batch][short]))
            room -= len(short)
            if not room:
                break
        return rows

    def _disagreeing_paths(self, broken: Floats, lengths: csr_matrix, codes: Ints) -> csr_matrix:
        """Paths that are too short between nodes with different codes.

        Give each node the code of its nearest coded node. A violated path crosses an edge where
        that code changes, so one search from all coded nodes serves for every pair of them.
        """
        distances, previous, nearest = dijkstra(
            lengths, indices=np.flatnonzero(codes), return_predecessors=True, limit=1, min_only=True
        )
        edges = self._positive
        ones, others = self._graph.earlier[edges], self._graph.later[edges]
        short = distances[ones] + broken[edges] + distances[others] < 1 - _MIN_VIOLATION
        short[short] = codes[nearest[ones[short]]] != codes[nearest[others[short]]]
        borders = np.flatnonzero(short)[:_MAX_PATHS]
        ends = np.column_stack((ones[borders], others[borders])).ravel()
        halves, steps = self._walk_back(previous[None], np.zeros_like(ends), ends)
        return self._closed_paths(halves // 2, steps, edges[borders])

    def _walk_back(self, previous: Ints, trees: Ints, nodes: Ints) -> tuple[Ints, Ints]:
        """The edges from each node to the source of its tree, as (number of the path, edge)."""
        paths = np.arange(len(nodes))
        owners, keys = [paths[:0]], [paths[:0]]
        while len(paths):
            parents = previous[trees[paths], nodes].astype(np.int64)
            going = parents >= 0
            paths, children, nodes = paths[going], nodes[going], parents[going]
            owners.append(paths)
            keys.append(children * self._graph.size + nodes)
        arcs = np.searchsorted(self._arc_keys, np.concatenate(keys))
        return np.concatenate(owners), self._arc_edges[arcs]

    def _closed_paths(self, paths: Ints, steps: Ints, last_edges: Ints) -> csr_matrix:
        return self._matrix(
            np.concatenate((paths, np.arange(len(last_edges)))), np.concatenate((steps, last_edges))
        )

    def _matrix(self, rows: Ints, edges: Ints) -> csr_matrix:
        shape = (rows.max(initial=-1) + 1, len(self._graph.weights))
        return csr_matrix((np.ones(len(rows)), (rows, edges)), shape=shape)


def _is_contested(codes: Ints, parts: Ints) -> bool:
    known = np.flatnonzero(codes)
    known = known[np.argsort(parts[known])]
    return bool((is_run_start(codes[known]) & ~is_run_start(parts[known])).any())
