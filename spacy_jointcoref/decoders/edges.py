"""Lassalle and Denis's constraints, which remove or force single edges of the graph."""

import numpy as np

from .best_first import best_antecedents, tree_solution
from .problem import EVERY_KIND, Problem, Solution


class EdgeConstrained:
    """Best-first over the edges that the constraints leave. A chain may still break one."""

    honours_constraints = False
    keeps = EVERY_KIND

    def __call__(self, problem: Problem) -> Solution:
        j, i, n = problem.antecedents, problem.anaphors, problem.n_mentions
        constraints = problem.constraints
        earlier, later = constraints.cannot_links.astype(np.int64).T
        allowed = ~np.isin(i.astype(np.int64) * n + j, later * n + earlier)
        for codes in constraints.agreement:
            allowed &= (codes[j] == codes[i]) | (codes[j] == 0) | (codes[i] == 0)
        forced = np.full(n, -1, dtype=np.int64)
        np.maximum.at(forced, constraints.must_links[:, 1], constraints.must_links[:, 0])
        best = best_antecedents(
            i[allowed], j[allowed], problem.scores[allowed], problem.root_scores
        )
        return tree_solution(np.where(forced < 0, best, forced))
