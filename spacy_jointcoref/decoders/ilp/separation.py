"""Find the rows that a solution violates.

A solution says how far each edge is broken: cut if it is positive, joined if it is negative. A row
is a set of edges of which at least one must be: a negative edge with a positive path between its
ends, or a positive path between two nodes that disagree.
"""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra

from ...arrays import Floats, Ints, expand_ranges, is_run_start, running_count
from .graph import Graph
from .rows import Rows, concatenate

_MIN_VIOLATION = 1e-4
# An edge's length grows by this over its weight, so that of two equally violated paths the shorter
# and heavier wins. Such a path is dearer to cut, so its row raises the bound more.
_HOP = 1e-8
_MIN_HOP_WEIGHT = 1e-2
_TRIANGLES_PER_EDGE = 3
_FEW_ROWS = 50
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
        self._hops = _HOP * (1 + 1 / np.maximum(graph.weights[self._arc_edges], _MIN_HOP_WEIGHT))
        self._triangles = self._list_triangles()

    def violated_rows(self, broken: Floats) -> Rows:
        """Some of the rows that a solution violates; none only if it violates none."""
        triangles = self._violated_triangles(broken)
        batches = [Rows(np.full(len(triangles), 3), triangles.ravel())]
        lengths = self._uncut_arcs(broken)
        # Arcs go both ways, so strong components are the plain ones, found without a transpose.
        reach = connected_components(lengths, connection="strong")[1]
        graph = self._graph
        suspect = (broken < 1 - _MIN_VIOLATION) & (reach[graph.earlier] == reach[graph.later])
        suspect[triangles[:, 0]] = False
        batches += self._violated_cycles(broken, lengths, self._negative[suspect[self._negative]])
        for codes in graph.codes:
            if _is_contested(codes, reach):
                batches.append(self._disagreeing_paths(broken, lengths, codes))
        return self._strongest(concatenate(batches), broken)

    def _uncut_arcs(self, broken: Floats) -> csr_matrix:
        lengths = broken[self._arc_edges]
        uncut = lengths < 1 - _MIN_VIOLATION
        heads = self._arc_heads[uncut].astype(np.int32)
        first_arcs = running_count(uncut)[self._first_arcs].astype(np.int32)
        shape = (self._graph.size, self._graph.size)
        return csr_matrix(((lengths + self._hops)[uncut], heads, first_arcs), shape=shape)

    def _strongest(self, rows: Rows, broken: Floats) -> Rows:
        """Each positive edge's most promising row. One cut tends to satisfy all its others too."""
        if len(rows) <= _FEW_ROWS:
            return rows
        weights = self._graph.weights
        violations = 1 - rows.reduce(np.add, broken)
        promise = violations * rows.reduce(np.minimum, np.abs(weights)) / rows.lengths
        ranking = np.argsort(-promise, kind="stable")
        best_ranks = np.full(len(weights), len(rows))
        np.minimum.at(best_ranks, rows.edges, np.repeat(np.argsort(ranking), rows.lengths))
        best_ranks = best_ranks[self._positive]
        kept = np.zeros(len(rows), dtype=bool)
        kept[ranking[best_ranks[best_ranks < len(rows)]]] = True
        return rows.select(kept)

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

    def _violated_cycles(self, broken: Floats, lengths: csr_matrix, edges: Ints) -> list[Rows]:
        """For each of these negative edges, its shortest positive path if that is too short."""
        graph = self._graph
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
            rows.append(_closed_paths(paths, steps, edges[batch][short]))
            room -= len(short)
            if not room:
                break
        return rows

    def _disagreeing_paths(self, broken: Floats, lengths: csr_matrix, codes: Ints) -> Rows:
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
        return _closed_paths(halves // 2, steps, edges[borders])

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


def _closed_paths(paths: Ints, steps: Ints, last_edges: Ints) -> Rows:
    owners = np.concatenate((paths, np.arange(len(last_edges))))
    edges = np.concatenate((steps, last_edges))
    return Rows(np.bincount(owners), edges[np.argsort(owners, kind="stable")])


def _is_contested(codes: Ints, parts: Ints) -> bool:
    known = np.flatnonzero(codes)
    known = known[np.argsort(parts[known])]
    return bool((is_run_start(codes[known]) & ~is_run_start(parts[known])).any())
