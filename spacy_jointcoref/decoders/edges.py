"""Lassalle and Denis's constraints, which remove or force single edges of the graph."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints
from .best_first import best_antecedents, tree_solution
from .problem import EVERY_KIND, Constraints, Problem, Solution


class EdgeRules(NamedTuple):
    allowed: Bools
    """For each candidate pair, whether a tree may use it."""
    forced: Ints
    """For each mention, the antecedent that it must take instead of the root, or -1.

    Where that is not a candidate pair, none of the mention's pairs is allowed.
    """


def edge_rules(
    n_mentions: int, anaphors: Ints, antecedents: Ints, constraints: Constraints
) -> EdgeRules:
    """What the constraints leave of a graph. It needs no scores, so a learner can cache it."""
    cannot_links = constraints.cannot_links.astype(np.int64)
    allowed = np.isin(
        anaphors.astype(np.int64) * n_mentions + antecedents,
        cannot_links[:, 1] * n_mentions + cannot_links[:, 0],
        invert=True,
    )
    for codes in constraints.agreement:
        earlier, later = codes[antecedents], codes[anaphors]
        allowed &= (earlier == later) | (earlier == 0) | (later == 0)
    forced = np.full(n_mentions, -1, dtype=np.int64)
    np.maximum.at(forced, constraints.must_links[:, 1], constraints.must_links[:, 0])
    required = forced[anaphors]
    return EdgeRules(np.where(required < 0, allowed, antecedents == required), forced)


class EdgeConstrained:
    """Best-first over the edges that the constraints leave. A chain may still break one."""

    honours_constraints = False
    keeps = EVERY_KIND

    def __call__(self, problem: Problem) -> Solution:
        allowed, forced = edge_rules(
            problem.n_mentions, problem.anaphors, problem.antecedents, problem.constraints
        )
        best = best_antecedents(
            problem.anaphors[allowed],
            problem.antecedents[allowed],
            problem.scores[allowed],
            problem.root_scores,
        )
        return tree_solution(np.where(forced < 0, best, forced))
