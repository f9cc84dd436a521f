"""Good clusterings without proof: the solver's starting point, and the answer when time is up."""

import heapq
from collections import Counter, defaultdict

import numpy as np

from ...arrays import Ints
from ..partition import Partition, first_members
from .graph import Graph

_MAX_SWEEPS = 10
_MIN_GAIN = 1e-9


def improved(graph: Graph, labels: Ints) -> Ints:
    """A valid clustering made better by merging its clusters and then moving single nodes."""
    clusters, nodes = graph.contracted(labels)
    return _move_nodes(graph, _contract_greedily(clusters)[nodes])


def _neighbours(graph: Graph) -> list[dict[int, float]]:
    neighbours: list[dict[int, float]] = [{} for _ in range(graph.size)]
    edges = zip(graph.earlier.tolist(), graph.later.tolist(), graph.weights.tolist(), strict=True)
    for one, other, weight in edges:
        neighbours[one][other] = neighbours[other][one] = weight
    return neighbours


def _contract_greedily(graph: Graph) -> Ints:
    """Keep merging the two clusters that gain most from it."""
    neighbours = _neighbours(graph)
    # Cannot-links are in the weights, so the partition only has agreement to watch.
    partition = Partition(graph.size, np.empty((0, 2), dtype=np.int64), list(graph.codes))
    queue = [
        (-weight, one, other)
        for one, edges in enumerate(neighbours)
        for other, weight in edges.items()
        if weight > 0 and one < other
    ]
    heapq.heapify(queue)
    while queue:
        loss, kept, gone = heapq.heappop(queue)
        if neighbours[kept].get(gone) != -loss or not partition.join(kept, gone):
            continue
        if len(neighbours[kept]) < len(neighbours[gone]):
            kept, gone = gone, kept
        del neighbours[kept][gone], neighbours[gone][kept]
        for other, weight in neighbours[gone].items():
            del neighbours[other][gone]
            total = weight + neighbours[kept].get(other, 0.0)
            neighbours[kept][other] = neighbours[other][kept] = total
            if total > 0:
                heapq.heappush(queue, (-total, kept, other))
        neighbours[gone] = {}
    return partition.labels()


def _move_nodes(graph: Graph, start: Ints) -> Ints:
    """Move each node to the cluster that it gains most in, or to a new one, until none moves."""
    neighbours, labels = _neighbours(graph), start.tolist()
    known = [
        [(attribute, code) for attribute, code in enumerate(codes) if code]
        for codes in graph.codes.T.tolist()
    ]
    # How many members of a cluster have some code of an attribute, and how many have each code.
    with_attribute: Counter[tuple[int, int]] = Counter()
    with_code: Counter[tuple[int, int, int]] = Counter()

    def count(node: int, change: int) -> None:
        for attribute, code in known[node]:
            with_attribute[labels[node], attribute] += change
            with_code[labels[node], attribute, code] += change

    def agrees(node: int, label: int) -> bool:
        return all(
            with_attribute[label, attribute] == with_code[label, attribute, code]
            for attribute, code in known[node]
        )

    for node in range(graph.size):
        count(node, 1)
    unused_label = graph.size
    for _ in range(_MAX_SWEEPS):
        before = labels.copy()
        for node, edges in enumerate(neighbours):
            gains: defaultdict[int, float] = defaultdict(float, {unused_label: 0.0})
            for other, weight in edges.items():
                gains[labels[other]] += weight
            best, best_gain = labels[node], gains[labels[node]] + _MIN_GAIN
            for label, gain in gains.items():
                if gain > best_gain and agrees(node, label):
                    best, best_gain = label, gain
            if best != labels[node]:
                count(node, -1)
                labels[node] = best
                count(node, 1)
                unused_label += best == unused_label
        if labels == before:
            break
    return first_members(np.unique(labels, return_inverse=True)[1])
