"""The weighted graph that the ILP clusters, with the constraints built in."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints, run_starts
from ...errors import ConstraintError, CorefError
from ..graphs import components
from ..problem import Problem


@dataclass(frozen=True)
class Graph:
    earlier: Ints
    later: Ints
    """With `earlier`, the distinct edges, sorted by later node and then earlier node."""
    weights: Floats
    """What joining an edge's ends gains. A cannot-link weighs minus infinity."""
    codes: Ints
    """Agreement: a row for each attribute and a column for each node."""

    @property
    def size(self) -> int:
        return self.codes.shape[1]

    def broken(self, labels: Ints) -> Bools:
        """The positive edges that a clustering cuts, and the negative ones that it joins."""
        return (labels[self.earlier] == labels[self.later]) != (self.weights > 0)

    def linked_by(self, edges: Bools) -> Ints:
        """Each node's component under some of the edges."""
        return components(self.size, self.earlier[edges], self.later[edges])

    def subgraph(self, nodes: Bools, edges: Bools) -> "Graph":
        numbers = np.cumsum(nodes) - 1
        return Graph(
            numbers[self.earlier[edges]],
            numbers[self.later[edges]],
            self.weights[edges],
            self.codes[:, nodes],
        )

    def contracted(self, groups: Ints) -> tuple["Graph", Ints]:
        """The graph with one node for each group, and each old node's new number."""
        names, nodes = np.unique(groups, return_inverse=True)
        codes = merged_codes(self.codes, nodes, len(names))
        return summed_graph(nodes[self.earlier], nodes[self.later], self.weights, codes), nodes

    def disagreeing(self, groups: Ints) -> Bools:
        """Nodes whose code differs from their group's; some in each group that breaks agreement."""
        expected = merged_codes(self.codes, groups, self.size)[:, groups]
        return ((self.codes != 0) & (self.codes != expected)).any(axis=0)

    def with_disagreement_forbidden(self) -> "Graph":
        """Turn each edge whose own ends disagree into a cannot-link."""
        weights = self.weights.copy()
        for row in self.codes:
            one, other = row[self.earlier], row[self.later]
            weights[(one != other) & (one != 0) & (other != 0)] = -np.inf
        return replace(self, weights=weights)


def merged_codes(codes: Ints, groups: Ints, n_groups: int) -> Ints:
    merged = np.zeros((len(codes), n_groups), dtype=np.int64)
    attributes, nodes = np.nonzero(codes)
    merged[attributes, groups[nodes]] = codes[attributes, nodes]
    return merged


def summed_graph(ones: Ints, others: Ints, weights: Floats, codes: Ints) -> Graph:
    """A graph from edges in any order, with loops dropped and parallel edges added up."""
    edges = np.flatnonzero(ones != others)
    earlier, later = np.minimum(ones, others), np.maximum(ones, others)
    keys = later * codes.shape[1] + earlier
    edges = edges[np.argsort(keys[edges], kind="stable")]
    starts = run_starts(keys[edges])
    distinct = edges[starts]
    return Graph(earlier[distinct], later[distinct], np.add.reduceat(weights[edges], starts), codes)


def graph_of(problem: Problem) -> tuple[Graph, Ints]:
    """A problem's graph with its must-links contracted, and each mention's node."""
    constraints, size = problem.constraints, problem.n_mentions
    with np.errstate(invalid="ignore"):
        gains = problem.gains.astype(np.float64)
    if not (gains < np.inf).all():
        raise CorefError(
            "The ILP adds up scores, so it cannot use one that is not a number, or a link forced "
            "by an infinite score. Use finite scores and must-links, or the decoder 'constrained'."
        )
    groups = components(size, *constraints.must_links.T)
    cannot_links = constraints.cannot_links
    rows = [row.astype(np.int64) for row in constraints.agreement]
    mentions = Graph(
        np.concatenate((problem.antecedents, cannot_links[:, 0])),
        np.concatenate((problem.anaphors, cannot_links[:, 1])),
        np.concatenate((gains, np.full(len(cannot_links), -np.inf))),
        np.array(rows, dtype=np.int64).reshape(len(rows), size),
    )
    joins_enemies = (groups[cannot_links[:, 0]] == groups[cannot_links[:, 1]]).any()
    if joins_enemies or mentions.disagreeing(groups).any():
        raise ConstraintError(
            "A must-link conflicts with a cannot-link or with agreement. Pass the constraints "
            "through `reconcile`."
        )
    return mentions.contracted(groups)
