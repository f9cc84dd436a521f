"""Cluster a long document piece by piece, in time and memory linear in its length."""

from itertools import pairwise

import numpy as np

from ...arrays import Ints
from .budget import Budget
from .graph import Graph, merged_codes, summed_graph
from .search import solve


def solve_in_pieces(
    graph: Graph, piece_size: int, time_limit: float | None, relax: bool
) -> tuple[Ints, list[float]]:
    """Each node's cluster, named by its first node, and how far each piece is from its bound.

    A piece sees each earlier cluster as one node, which it may extend. It may not merge two of
    them, since it does not see the edges that kept them apart.
    """
    if graph.size <= piece_size:
        labels, slack = solve(graph, Budget.for_piece(graph.size, time_limit), relax)
        return labels, [slack]
    labels, cluster_codes, slacks = np.arange(graph.size), graph.codes.copy(), []
    n_pieces = -(-graph.size // piece_size)
    for start, end in pairwise(np.arange(n_pieces + 1) * graph.size // n_pieces):
        edges = slice(*np.searchsorted(graph.later, (start, end)))
        earlier, later = labels[graph.earlier[edges]], graph.later[edges]
        nodes = np.concatenate((np.unique(earlier[earlier < start]), np.arange(start, end)))
        # A code of its own for each earlier cluster keeps them all apart.
        codes = np.vstack((cluster_codes[:, nodes], np.where(nodes < start, nodes + 1, 0)))
        piece = summed_graph(
            np.searchsorted(nodes, earlier),
            np.searchsorted(nodes, later),
            graph.weights[edges],
            codes,
        )
        piece_labels, slack = solve(piece, Budget.for_piece(piece.size, time_limit), relax)
        labels[nodes] = nodes[piece_labels]
        cluster_codes[:, nodes] = merged_codes(codes[:-1], piece_labels, piece.size)
        slacks.append(slack)
    return labels, slacks
