"""Single-link clustering, as in Song et al.'s MLN-Local."""

from .graphs import components
from .problem import Problem, Solution


class SingleLink:
    """Makes every link that beats its root, and takes the transitive closure."""

    honours_constraints = False

    def __call__(self, problem: Problem) -> Solution:
        linked = problem.scores > problem.root_scores[problem.anaphors]
        return Solution(
            labels=components(
                problem.n_mentions, problem.antecedents[linked], problem.anaphors[linked]
            )
        )
