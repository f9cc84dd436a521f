"""Best-first decoding in which no chain of links breaks a constraint."""

import numpy as np

from ..errors import ConstraintError
from .partition import Partition
from .problem import Problem, Solution


class Constrained:
    """Makes the must-links, then the most confident links that the constraints allow.

    As in Lassalle and Denis (2015), the later end of a must-link takes no other antecedent. Any
    other mention whose link is refused falls back to its next-best antecedent, then to the root.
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
        for antecedent, anaphor in zip(*_links_by_confidence(problem), strict=True):
            if chosen[anaphor] < 0 and partition.join(antecedent, anaphor):
                chosen[anaphor] = antecedent
        return Solution(labels=partition.labels(), antecedents=np.array(chosen, dtype=np.int64))


def _links_by_confidence(problem: Problem) -> tuple[list[int], list[int]]:
    """The antecedents and anaphors of the pairs that beat their root, the best first."""
    root_scores = problem.root_scores[problem.anaphors]
    pairs = np.flatnonzero(problem.scores > root_scores)
    scores, antecedents = problem.scores[pairs], problem.antecedents[pairs]
    # Scores break ties because a forced mention's gains are all infinite.
    order = np.lexsort((-antecedents, -scores, root_scores[pairs] - scores))
    return antecedents[order].tolist(), problem.anaphors[pairs[order]].tolist()
