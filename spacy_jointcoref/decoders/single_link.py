"""Single-link clustering, as in Song et al.'s MLN-Local."""

from .problem import Problem, Solution


class SingleLink:
    """Makes every link that beats its root, and takes the transitive closure."""

    honours_constraints = False

    def __call__(self, problem: Problem) -> Solution:
        # Imported on first use, so that registering this class does not load scipy.
        from .graphs import components

        linked = problem.scores > problem.root_scores[problem.anaphors]
        return Solution(
            labels=components(
                problem.n_mentions, problem.antecedents[linked], problem.anaphors[linked]
            )
        )
