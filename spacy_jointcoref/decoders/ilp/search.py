"""Cluster one graph exactly: a linear program with lazy rows, then integers where it needs them."""

import time
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix, vstack

from ...arrays import Bools, Floats, Ints
from .graph import Graph
from .greedy import improved
from .highs import Program, in_own_thread
from .separation import Separator

_TOLERANCE = 1e-6


def solve(graph: Graph, deadline: float, relax: bool) -> tuple[Ints, float]:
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
    core_labels, slack = in_own_thread(lambda: _solve_parts(core, parts[nodes], deadline, relax))
    parts[nodes] = np.flatnonzero(nodes)[core_labels]
    return parts, slack * scale


def _solve_parts(graph: Graph, parts: Ints, deadline: float, relax: bool) -> tuple[Ints, float]:
    """All parts share one linear program, as most are too small to repay a solver's set-up."""
    broken, rows, finished = _solve_relaxation(graph, deadline)
    labels = graph.linked_by((graph.weights > 0) & (broken < _TOLERANCE))
    edge_parts = parts[graph.later]
    fractional = np.abs(broken - broken.round()) > _TOLERANCE
    slack = 0.0
    for part in np.unique(edge_parts[fractional] if finished else edge_parts):
        nodes, edges = parts == part, edge_parts == part
        subgraph = graph.subgraph(nodes, edges)
        best = _rounded(subgraph, broken[edges])
        if not finished:
            best = max(best, improved(subgraph, np.arange(subgraph.size)), key=subgraph.value)
        bound = _cost(subgraph, broken[edges])
        if finished and not relax:
            own_rows = rows[edges[rows.indices[rows.indptr[:-1]]]][:, edges]
            best, bound = _solve_integers(subgraph, own_rows, best, bound, deadline)
        labels[nodes] = np.flatnonzero(nodes)[best]
        slack += _slack(subgraph, best, bound)
    return labels, slack


def _solve_relaxation(graph: Graph, deadline: float) -> tuple[Floats, csr_matrix, bool]:
    """The last linear optimum, the rows behind it, and whether it violates no other row."""
    program, separator = Program(np.abs(graph.weights), deadline), Separator(graph)
    broken = np.zeros(len(graph.weights))
    rows = [separator.violated_rows(broken)]
    while rows[-1].shape[0]:
        program.add_rows(rows[-1])
        optimum = program.solve_relaxed()
        if optimum is None:
            break
        broken = optimum
        rows.append(separator.violated_rows(broken))
    return broken, vstack(rows, format="csr"), not rows[-1].shape[0]


def _solve_integers(
    graph: Graph, rows: csr_matrix, best: Ints, bound: float, deadline: float
) -> tuple[Ints, float]:
    """Improve a clustering and a lower bound on its cost until they meet or time is up."""
    if not _slack(graph, best, bound):
        return best, bound
    program, separator = Program(np.abs(graph.weights), deadline), Separator(graph)
    while rows.shape[0] and time.monotonic() < deadline:
        program.add_rows(rows)
        broken, new_bound = program.solve_integer(seed=graph.broken(best) * 1.0)
        bound = max(bound, new_bound)
        if _slack(graph, best, bound):
            best = max(best, _rounded(graph, broken), key=graph.value)
        if not _slack(graph, best, bound):
            break
        rows = separator.violated_rows(broken)
    return best, bound


def _rounded(graph: Graph, broken: Floats) -> Ints:
    """A valid clustering near a solution, which may be fractional or violate rows."""
    labels = graph.linked_by((graph.weights > 0) & (broken < _TOLERANCE))
    invalid = graph.disagreeing(labels)
    invalid[graph.later[np.isinf(graph.weights) & graph.broken(labels)]] = True
    dissolved = np.isin(labels, labels[invalid])
    return improved(graph, np.where(dissolved, np.arange(graph.size), labels))


def _cost(graph: Graph, broken: Floats | Bools) -> float:
    finite = np.isfinite(graph.weights)
    return float((np.abs(graph.weights[finite]) * broken[finite]).sum())


def _slack(graph: Graph, labels: Ints, bound: float) -> float:
    """How much more a clustering costs than the bound, or 0 if that is rounding error."""
    cost = _cost(graph, graph.broken(labels))
    return cost - bound if cost - bound > _TOLERANCE * max(cost, 1) else 0.0
