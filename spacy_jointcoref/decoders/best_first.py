"""Best-first decoding: the highest-scoring tree in which no cluster disagrees with itself."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints, follow
from .constrained import Constrained
from .problem import Problem, Solution


def best_antecedents(
    anaphors: Ints, antecedents: Ints, scores: Floats, root_scores: Floats
) -> Ints:
    """Each mention's best antecedent, or -1 where none beats the root. Ties go to the nearer."""
    beats_root = np.flatnonzero(scores > root_scores[anaphors])
    anaphors, scores = anaphors[beats_root], scores[beats_root]
    best_scores = np.empty(len(root_scores), dtype=scores.dtype)
    best_scores[anaphors] = scores
    np.maximum.at(best_scores, anaphors, scores)
    is_best = scores == best_scores[anaphors]
    chosen = np.full(len(root_scores), -1, dtype=np.int64)
    np.maximum.at(chosen, anaphors[is_best], antecedents[beats_root[is_best]])
    return chosen


def tree_solution(antecedents: Ints) -> Solution:
    """The clusters of a tree, each labelled by its first mention."""
    parents = np.where(antecedents < 0, np.arange(len(antecedents)), antecedents)
    return Solution(labels=follow(parents), antecedents=antecedents)


class BestFirst:
    """Links each mention to its highest-scoring antecedent that agrees, if that beats the root."""

    honours_constraints = False
    keeps = ("agreement",)

    def __call__(self, problem: Problem) -> Solution:
        if problem.constraints.agreement:
            return Constrained()(replace(problem, constraints=problem.constraints.only(self.keeps)))
        return tree_solution(
            best_antecedents(
                problem.anaphors, problem.antecedents, problem.scores, problem.root_scores
            )
        )
