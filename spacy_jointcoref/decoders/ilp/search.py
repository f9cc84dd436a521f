"""Cluster one graph exactly, by branch and cut on a linear program with lazy rows.

HiGHS's own integer solver cannot take rows as it goes, and on these graphs it spends seconds on
general cuts where a few dozen warm linear solves settle the matter.
"""

import heapq
from contextlib import suppress
from dataclasses import replace
from itertools import count

import numpy as np

from ...arrays import Bools, Floats, Ints
from .budget import Budget, OutOfBudget
from .graph import Graph
from .greedy import improved
from .highs import Program, in_own_thread
from .separation import Separator

_TOLERANCE = 1e-6
_BRANCHES_PER_ROUNDING = 8


def solve(graph: Graph, budget: Budget, relax: bool) -> tuple[Ints, float]:
    """Each node's cluster, named by its first node, and the most that a better one could gain."""
    graph = graph.with_disagreement_forbidden()
    # No cluster gains by spanning two of these parts, and a part with no conflict is a cluster.
    parts = graph.linked_by(graph.weights > 0)
    inside = (parts[graph.earlier] == parts[graph.later]) & (graph.weights != 0)
    in_conflict = graph.disagreeing(parts)
    in_conflict[graph.later[inside & (graph.weights < 0)]] = True
    if not in_conflict.any():
        return parts, 0.0
    nodes = np.isin(parts, parts[in_conflict])
    core = graph.subgraph(nodes, inside & nodes[graph.later])
    # The solver's tolerances are absolute, so give it weights near 1.
    scale = float(np.median(core.weights[core.weights > 0]))
    core = replace(core, weights=core.weights / scale)
    core_labels, slack = in_own_thread(lambda: _solve_parts(core, parts[nodes], budget, relax))
    parts[nodes] = np.flatnonzero(nodes)[core_labels]
    return parts, slack * scale


class _Relaxation:
    """The linear program of all parts, as most are too small to repay a solver's set-up."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        self._program = Program(np.abs(graph.weights), budget)
        self._separator = Separator(graph)
        self.broken = np.zeros(len(graph.weights))
        """The last optimum. Its cost is a lower bound even while it violates rows."""

    def add_violated_rows(self) -> bool:
        rows = self._separator.violated_rows(self.broken)
        if rows:
            self._program.add_rows(rows)
        return bool(rows)

    def solve(self, fixed: dict[int, int]) -> bool:
        """Update the optimum, or say that there is none with these edges fixed."""
        self._program.fix(fixed)
        optimum = self._program.solve()
        if optimum is not None:
            self.broken = optimum
        return optimum is not None


class _Part:
    """One component's best clustering so far, and a lower bound on the cost of any."""

    def __init__(self, graph: Graph, nodes: Bools, broken: Floats) -> None:
        self._edges = np.flatnonzero(nodes[graph.later])
        self.graph = graph.subgraph(nodes, nodes[graph.later])
        self._costs = np.nan_to_num(np.abs(self.graph.weights), posinf=0)
        self._bound = self._cost(broken[self._edges])
        self.labels, self._best_cost = np.arange(self.graph.size), np.inf
        self.offer(_rounded(self.graph, broken[self._edges]))

    @property
    def slack(self) -> float:
        return self._best_cost - self._bound if self._can_improve(self._bound) else 0.0

    def offer(self, labels: Ints) -> None:
        cost = self._cost(self.graph.broken(labels))
        if cost < self._best_cost:
            self.labels, self._best_cost = labels, cost

    def branch_and_cut(self, relaxation: _Relaxation) -> None:
        """Try both values of fractional edges, lowest bound first, until none can do better."""
        ages = count()
        branches: list[tuple[float, int, dict[int, int]]] = [(self._bound, next(ages), {})]
        while branches:
            self._bound, age, fixed = heapq.heappop(branches)
            if not self.slack:
                return
            broken = self._solve_branch(relaxation, fixed)
            if broken is None:
                continue
            doubts = _doubts(broken)
            if not doubts.any() or age % _BRANCHES_PER_ROUNDING == 1:
                self.offer(_rounded(self.graph, broken))
            if doubts.any():
                edge = int(self._edges[np.argmax(doubts * self._costs)])
                for value in (0, 1):
                    heapq.heappush(
                        branches, (self._cost(broken), next(ages), fixed | {edge: value})
                    )
        self._bound = self._best_cost

    def _solve_branch(self, relaxation: _Relaxation, fixed: dict[int, int]) -> Floats | None:
        """This part's linear optimum, or None as soon as it cannot beat the best clustering."""
        while relaxation.solve(fixed):
            broken = relaxation.broken[self._edges]
            if not self._can_improve(self._cost(broken)):
                break
            if not relaxation.add_violated_rows():
                return broken
        return None

    def _cost(self, broken: Floats | Bools) -> float:
        # A sum, since a BLAS product can round differently with another number of threads.
        return float((self._costs * broken).sum())

    def _can_improve(self, bound: float) -> bool:
        return self._best_cost - bound > _TOLERANCE * max(self._best_cost, 1)


def _solve_parts(graph: Graph, parts: Ints, budget: Budget, relax: bool) -> tuple[Ints, float]:
    relaxation, converged = _Relaxation(graph, budget), False
    with suppress(OutOfBudget):
        while relaxation.add_violated_rows():
            relaxation.solve({})
        converged = True
    budget.begin_branching()
    broken = relaxation.broken
    labels, slack = _uncut_clusters(graph, broken), 0.0
    for name in np.unique(parts[graph.later[_doubts(broken) > 0]] if converged else parts):
        nodes = parts == name
        part = _Part(graph, nodes, broken)
        if not converged:
            part.offer(improved(part.graph, np.arange(part.graph.size)))
        elif not relax:
            with suppress(OutOfBudget):
                part.branch_and_cut(relaxation)
        labels[nodes] = np.flatnonzero(nodes)[part.labels]
        slack += part.slack
    return labels, slack


def _doubts(broken: Floats) -> Floats:
    """How far each edge is from being either whole or broken."""
    doubts = np.minimum(broken, 1 - broken)
    return np.where(doubts > _TOLERANCE, doubts, 0)


def _uncut_clusters(graph: Graph, broken: Floats) -> Ints:
    return graph.linked_by((graph.weights > 0) & (broken <= _TOLERANCE))


def _rounded(graph: Graph, broken: Floats) -> Ints:
    """A valid clustering near a solution, which may be fractional or violate rows."""
    labels = _uncut_clusters(graph, broken)
    invalid = graph.disagreeing(labels)
    invalid[graph.later[np.isinf(graph.weights) & graph.broken(labels)]] = True
    dissolved = np.isin(labels, labels[invalid])
    return improved(graph, np.where(dissolved, np.arange(graph.size), labels))
