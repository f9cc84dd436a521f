"""Best-first decoding in which no chain of links breaks a constraint."""

from dataclasses import replace

import numpy as np

from ..arrays import Ints, places_in
from ..errors import ConstraintError
from .partition import Partition
from .problem import Problem, Solution


class Constrained:
    """Makes the must-links, then the most confident links that the constraints allow.

    As in Lassalle and Denis (2015), the later end of a must-link takes no other antecedent, but
    it has a say in that of its group's first mention. Any other mention whose link is refused falls
    back to its next-best antecedent, then to the root.
    """

    honours_constraints = True

    def __call__(self, problem: Problem) -> Solution:
        constraints = problem.constraints
        partition = Partition(problem.n_mentions, constraints.cannot_links, constraints.agreement)
        chosen = [-1] * problem.n_mentions
        for earlier, later in constraints.must_links.tolist():
            if not partition.join(earlier, later):
                raise ConstraintError(
                    f"The must-link between mentions {earlier} and {later} conflicts with a "
                    "cannot-link or with agreement. Pass the constraints through `reconcile`."
                )
            chosen[later] = max(chosen[later], earlier)
        if len(constraints.must_links):
            problem = _pooled(problem, partition.labels())
        for antecedent, anaphor in zip(*_links_by_confidence(problem), strict=True):
            if chosen[anaphor] < 0 and partition.join(antecedent, anaphor):
                chosen[anaphor] = antecedent
        return Solution(labels=partition.labels(), antecedents=np.array(chosen, dtype=np.int64))


def _pooled(problem: Problem, firsts: Ints) -> Problem:
    """Adds the gains of must-linked mentions to those of their group's first. Pairs end unsorted.

    In '"I agree," Ward said', it is "Ward" that shows which earlier mention "I" is.
    """
    j, i, n, gains = problem.antecedents, problem.anaphors, problem.n_mentions, problem.gains
    is_forced = np.zeros(n, dtype=bool)
    is_forced[problem.constraints.must_links[:, 1]] = True
    lent = np.flatnonzero(is_forced[i] & (j < firsts[i]) & np.isfinite(gains))
    wanted, owners = np.unique(firsts[i[lent]] * n + j[lent], return_inverse=True)
    added, keys, scores = np.bincount(owners, gains[lent]), i * n + j, problem.scores.copy()
    found = places_in(keys, wanted)
    exists = found >= 0
    scores[found[exists]] += added[exists]
    anaphors, antecedents = np.divmod(wanted[~exists], n)
    return replace(
        problem,
        antecedents=np.concatenate((j, antecedents)),
        anaphors=np.concatenate((i, anaphors)),
        scores=np.concatenate((scores, problem.root_scores[anaphors] + added[~exists])),
    )


def _links_by_confidence(problem: Problem) -> tuple[list[int], list[int]]:
    """The antecedents and anaphors of the pairs that beat their root, the best first."""
    root_scores = problem.root_scores[problem.anaphors]
    pairs = np.flatnonzero(problem.scores > root_scores)
    scores, antecedents = problem.scores[pairs], problem.antecedents[pairs]
    # Scores break ties because a forced mention's gains are all infinite.
    order = np.lexsort((-antecedents, -scores, root_scores[pairs] - scores))
    return antecedents[order].tolist(), problem.anaphors[pairs[order]].tolist()
